;;; graft.el --- Features, notices and reviews of Graft  -*- lexical-binding: t; -*-

;; Version: 0.2.0
;; Package-Requires: ((emacs "28.1"))
;; Keywords: tools
;; SPDX-License-Identifier: MIT

;;; Commentary:

;; Graft adds features to Kanboard and Redmine from blueprints that an
;; agent writes.  This package shows them in Emacs, through the graft
;; program.  The command `graft' lists the reviews, the inbox and the
;; features, and RET opens one.  docs/emacs.md is the manual.

;;; Code:

;; Loading this one file by its path is enough.
(eval-and-compile
  (when-let ((file (macroexp-file-name)))
    (add-to-list 'load-path (directory-file-name (file-name-directory file)))))

(require 'graft-buffer)
(require 'graft-feature)
(require 'graft-hermes)
(require 'graft-inbox)
(require 'graft-review)
(require 'iso8601)
(require 'let-alist)

(defvar-local graft--listed 10 "How many notices and past reviews the overview lists.")

(defconst graft--most-reviews 200 "The most reviews that the program lists at once.")

(defvar graft-mode-map
  (let ((map (make-sparse-keymap)))
    (define-key map "s" #'graft-toggle-seen)
    (define-key map "S" #'graft-mark-all-seen)
    (define-key map "z" #'graft-snooze)
    (define-key map "+" #'graft-list-more)
    (define-key map "H" #'graft-switch-home)
    (easy-menu-define nil map "The menu of the overview."
      '("Graft"
        ["Open" graft-open] ["List more" graft-list-more]
        ["Mark as seen or unseen" graft-toggle-seen] ["Mark all as seen" graft-mark-all-seen] ["Snooze…" graft-snooze]
        "--"
        ["Ask Hermes…" graft-ask] ["Switch home…" graft-switch-home]
        ["Notifications" graft-notifications-mode :style toggle :selected graft-notifications-mode]))
    map)
  "The keys of `graft-mode'.")

(define-derived-mode graft-mode graft-base-mode "Graft"
  "Lists the reviews, the inbox and the features of one home.

\\{graft-mode-map}"
  :group 'graft :interactive nil
  (setq graft--draw #'graft--draw-overview
        graft--commands
        (lambda ()
          (let ((limit (format "--limit=%d" graft--listed)))
            `((("review" "list" "--json" "--open" ,(format "--limit=%d" graft--most-reviews)))
              (("inbox" "--json" ,limit))
              (("features" "list" "--json"))
              (("review" "list" "--json" "--ended" ,limit)))))))

;;;###autoload
(defun graft (&optional home)
  "List the reviews, the inbox and the features of HOME.
With a prefix argument, ask which of `graft-homes' to use."
  (interactive (list (and current-prefix-arg (graft--read-home))))
  (graft--show-buffer (or home (graft--current-home)) nil #'graft-mode))

;;;###autoload
(defun graft-feature (id &optional home)
  "Show the feature of HOME that has ID.
With a prefix argument, ask which of `graft-homes' to use."
  (interactive
   (let* ((home (if current-prefix-arg (graft--read-home) (graft--current-home)))
          (features (mapcar (lambda (feature) (let-alist feature (cons .title .feature_id)))
                            (graft--call-json home '("features" "list" "--json")))))
     (list (graft--choose "Feature" (or features (user-error "No feature is saved yet"))) home)))
  (graft-feature--open (or home (graft--current-home)) id))

(defun graft-switch-home (home)
  "List what is in another HOME."
  (interactive (list (graft--read-home)) graft-mode)
  (graft home))

;;;; Drawing

(defun graft--draw-overview (open inbox features ended)
  "Insert the OPEN reviews, the INBOX, the FEATURES and the ENDED reviews."
  (graft--line (if graft--home (concat "Graft: " graft--home) "Graft") 'graft-title)
  (graft--draw-reviews "Open reviews" open "Nothing waits for you.")
  (let-alist inbox
    (graft--section (format "Inbox (%d new)" .unseen) (mapcar #'graft--notice-row .notices) "There are no notices.")
    (when .more (graft--line "  There are older ones; + lists more." 'shadow)))
  (graft--section (format "Features (%d)" (length features)) (mapcar #'graft--feature-row features)
                  "None yet.  Ask your agent with A, or run: graft features templates")
  (graft--draw-reviews "Past reviews" ended "There are none."))

(defun graft--section (heading rows empty)
  "Insert ROWS under HEADING, or the sentence EMPTY if there are none."
  (graft--heading heading)
  (if rows (graft--table rows) (graft--line (concat "  " empty) 'shadow)))

(defun graft--row (item face &rest texts)
  "Return a row that stands for ITEM, of TEXTS in FACE."
  (mapcar (lambda (text) (list text face item)) texts))

(defun graft--short-time (time)
  "Return the RFC 3339 TIME in the zone of Emacs."
  (format-time-string "%b %e %R" (encode-time (iso8601-parse time))))

(defun graft--draw-reviews (heading listing empty)
  "Insert the reviews of LISTING under HEADING, or the sentence EMPTY."
  (let-alist listing
    (graft--section (format "%s (%d)" heading .total) (mapcar #'graft--review-row .reviews) empty)
    (when (length< .reviews .total)
      (graft--line (format "  %d more; %s" (- .total (length .reviews))
                           (if (length< .reviews graft--most-reviews) "+ lists more." "graft review list --offset lists them."))
                   'shadow))))

(defun graft--review-row (review)
  "Return the row of REVIEW."
  (let-alist review
    (let ((first (let-alist (car .preview) (format "%s: %s" .label .subject.title))))
      (graft--row (list :id (list 'review .id) :open (apply-partially #'graft-review--open graft--home .id))
                  (and (member .state '("pending" "needs_check")) 'bold)
                  (graft--short-time .created) (string-replace "_" " " .state)
                  (if (> .total 1) (format "%d changes" .total) "1 change") first))))

(defun graft--notice-row (notice)
  "Return the row of NOTICE."
  (let-alist notice
    (graft--row (list :id (list 'notice .id) :notice notice :url (or .url .link)
                      :open (apply-partially #'graft-inbox--open graft--home notice))
                (unless .seen 'bold)
                (graft--short-time .at) (if .seen "" "new") .title .text)))

(defun graft--feature-row (feature)
  "Return the row of FEATURE."
  (let-alist feature
    (graft--row (list :id (list 'feature .feature_id) :open (apply-partially #'graft-feature--open graft--home .feature_id))
                (and .hidden 'shadow)
                (concat .title (and .hidden " (hidden)")) .description)))

;;;; Commands

(defun graft--notice ()
  "Return the notice at point."
  (or (plist-get (graft--item) :notice) (user-error "There is no notice here")))

(defun graft--change-inbox (&rest arguments)
  "Run graft's inbox command with ARGUMENTS, and refresh."
  (graft--call graft--home (cons "inbox" arguments))
  (graft--refresh))

(defun graft-toggle-seen ()
  "Mark the notice at point as seen, or as unseen."
  (interactive nil graft-mode)
  (let-alist (graft--notice)
    (graft--change-inbox "seen" (number-to-string .id) (if .seen "--undo" "--undo=false"))))

(defun graft-mark-all-seen ()
  "Mark every notice as seen."
  (interactive nil graft-mode)
  (graft--change-inbox "seen" "--all"))

(defun graft-snooze (id duration)
  "Hide the notice with ID for a DURATION such as 30m or 48h."
  (interactive (list (alist-get 'id (graft--notice))
                     (read-string (format-prompt "Snooze for" "24h") nil nil "24h"))
               graft-mode)
  (graft--change-inbox "snooze" (number-to-string id) (concat "--for=" duration)))

(defun graft-list-more ()
  "List more notices and past reviews."
  (interactive nil graft-mode)
  (setq graft--listed (* 4 graft--listed))
  (graft--refresh))

(provide 'graft)
;;; graft.el ends here
