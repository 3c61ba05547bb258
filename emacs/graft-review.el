;;; graft-review.el --- Show a review as a diff  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT

;;; Commentary:

;; Draws `graft review show --layout', and has a key for each decision.

;;; Code:

(require 'diff-mode)
(require 'graft-buffer)
(require 'graft-confirm)
(require 'let-alist)

(defvar-local graft-review--id nil "The id of this buffer's review.")
(defvar-local graft-review--dropped nil "The numbers of the changes to leave out.")

(defconst graft-review--decisions
  '(("confirm" . graft-review-confirm) ("reject" . graft-review-reject) ("stop" . graft-review-stop)
    ("undo" . graft-review-undo) ("renew" . graft-review-renew) ("check" . graft-review-check)
    ("dismiss" . graft-review-dismiss))
  "The command for each decision that a review can allow.")

(defvar graft-review-mode-map
  (let ((map (make-sparse-keymap)))
    (define-key map "c" #'graft-review-confirm)
    (define-key map "r" #'graft-review-reject)
    (define-key map "d" #'graft-review-leave-out)
    (define-key map "e" #'graft-review-alter)
    (define-key map "s" #'graft-review-stop)
    (define-key map "U" #'graft-review-undo)
    (define-key map "R" #'graft-review-renew)
    (define-key map "C" #'graft-review-check)
    (define-key map "D" #'graft-review-dismiss)
    (easy-menu-define nil map "The menu of a review."
      '("Review"
        ["Confirm…" graft-review-confirm] ["Reject…" graft-review-reject]
        ["Leave out or keep this change" graft-review-leave-out] ["Alter a value…" graft-review-alter]
        "--"
        ["Stop" graft-review-stop] ["Undo" graft-review-undo] ["Propose again" graft-review-renew]
        ["Check" graft-review-check] ["Dismiss…" graft-review-dismiss]))
    map)
  "The keys of `graft-review-mode'.")

(define-derived-mode graft-review-mode graft-base-mode "Graft review"
  "Shows a review's changes as a diff.

\\{graft-review-mode-map}"
  :group 'graft :interactive nil
  (setq truncate-lines nil              ; nothing of a review may be out of sight
        word-wrap t
        graft--commands (lambda () `((("review" "show" ,graft-review--id "--layout"))))
        graft--loaded #'graft-review--loaded
        graft--draw #'graft-review--draw)
  (setq-local truncate-partial-width-windows nil))

(defun graft-review--open (home id)
  "Show the review of HOME that has ID."
  (graft--show-buffer home (concat "review " id) #'graft-review-mode
                      (lambda () (setq graft-review--id id))))

(defun graft-review--loaded ()
  "Look again soon at a review that is being applied."
  (when (member (alist-get 'state (car graft--results)) '("queued" "applying"))
    (setq graft--tried nil)))

(defun graft-review--draw (review)
  "Insert REVIEW."
  (let-alist review
    (graft--line (string-remove-prefix "# " (car .about)) 'graft-title)
    (mapc #'graft--line (cdr .about))
    (when .next
      (graft--line (mapconcat #'graft-review--hint .next "   ") 'help-key-binding))
    (when .awaits
      (graft--line (format "Review %s has these changes now; RET opens it." .awaits) 'link
                   (list :open (apply-partially #'graft-review--open graft--home .awaits))))
    (mapc #'graft-review--draw-change .changes)
    (insert "\n")
    (mapc #'graft--line .omitted)
    (when .effect
      (when .omitted (insert "\n"))
      (graft--line (concat (string-remove-prefix "## " (car .effect))
                           (and graft-review--dropped ", if you left nothing out here"))
                   'graft-heading)
      (mapc #'graft--line (cdr .effect)))))

(defun graft-review--hint (decision)
  "Return DECISION with the key that takes it."
  (let ((key (where-is-internal (cdr (assoc decision graft-review--decisions)) (list graft-review-mode-map) t)))
    (format "[%s] %s" (key-description key) decision)))

(defun graft-review--draw-change (change)
  "Insert one CHANGE of a review."
  (let-alist change
    (let ((item (list :id .number :change change :url .url))
          (left-out (and (equal .state "pending") (or .unticked (memq .number graft-review--dropped)))))
      (insert "\n")
      (graft--line (concat (and left-out "LEFT OUT  ") .heading) (if left-out 'shadow 'graft-heading) item)
      (put-text-property (line-beginning-position 0) (1- (point)) 'graft-section t)
      (dolist (line .diff)
        (graft--line line (if left-out 'shadow
                            (alist-get (string-to-char line) '((?- . diff-removed) (?+ . diff-added) (?@ . diff-hunk-header))))
                     item))
      (dolist (note .notes)
        (graft--line (concat "  " note) 'font-lock-comment-face item)))))

(defun graft-review--require (decision)
  "Refuse DECISION unless it is open to the review that is shown."
  (let-alist (or (car graft--results) (user-error "The review is not shown yet"))
    (unless (member decision .next)
      (user-error "This review is %s, so there is nothing to %s" .state decision))))

(defun graft-review--decide (command &rest arguments)
  "Run graft's COMMAND on this review with ARGUMENTS, and show the result."
  (let* ((home graft--home)
         (result (with-temp-message "Asking Graft…"
                   (graft--call-json home `("review" ,command "--json" "--" ,graft-review--id ,@arguments)))))
    (graft-review--open home (alist-get 'id result))
    (graft--refresh-home home)))

(defun graft-review--change ()
  "Return the change at point, or the review's only one."
  (let ((changes (alist-get 'changes (car graft--results))))
    (or (plist-get (graft--item) :change)
        (and (length= changes 1) (car changes))
        (user-error "Move to a change first"))))

(defun graft-review-confirm ()
  "Have Graft show this review once more, and ask you to confirm it."
  (interactive nil graft-review-mode)
  (graft-review--require "confirm")
  (graft-confirm--start graft--home graft-review--id graft-review--dropped))

(defun graft-review-leave-out ()
  "Leave the change at point out of what you confirm, or keep it again."
  (interactive nil graft-review-mode)
  (graft-review--require "confirm")
  (let-alist (graft-review--change)
    (when .unticked
      (user-error "This change was unticked in a pane; tick it there to keep it"))
    (setq graft-review--dropped (if (memq .number graft-review--dropped)
                                    (remq .number graft-review--dropped)
                                  (cons .number graft-review--dropped))))
  (graft--redraw))

(defun graft-review-alter (number name value)
  "Give the change with NUMBER another VALUE for NAME, in a new review."
  (interactive
   (let-alist (graft-review--change)
     (let ((name (cond ((cdr .alterable) (graft--choose "Alter" (cl-mapcar #'cons .alterable .alterable)))
                       (.alterable (car .alterable))
                       (t (user-error "This change has no value to alter")))))
       (list .number name (read-string (format "New %s (empty to clear it): " name)))))
   graft-review-mode)
  (let ((dropped graft-review--dropped))
    (graft-review--decide "alter" (number-to-string number) (concat name "=" value))
    (setq graft-review--dropped dropped)))

(defun graft-review-reject (note)
  "Reject this review, with a NOTE for whoever proposed it."
  (interactive (progn (graft-review--require "reject")
                      (list (read-string "Reject, with this note (optional): ")))
               graft-review-mode)
  (graft--call graft--home (list "review" "reject" graft-review--id (concat "--note=" note)))
  (graft--refresh-home graft--home))

(defun graft-review-stop ()
  "Stop this confirmed review before the rest of it is sent."
  (interactive nil graft-review-mode)
  (graft-review--decide "stop"))

(defun graft-review-undo ()
  "Propose the opposite of what this review applied."
  (interactive nil graft-review-mode)
  (graft-review--require "undo")
  (graft-review--decide "undo"))

(defun graft-review-renew ()
  "Propose again each change that was not made."
  (interactive nil graft-review-mode)
  (graft-review--require "renew")
  (graft-review--decide "renew"))

(defun graft-review-check ()
  "Look in the app for each change whose outcome is unknown."
  (interactive nil graft-review-mode)
  (graft-review--require "check")
  (graft-review--decide "check"))

(defun graft-review-dismiss ()
  "Give up on each change whose outcome is unknown."
  (interactive nil graft-review-mode)
  (graft-review--require "dismiss")
  (when (yes-or-no-p "Give up on the changes whose outcome is unknown? ")
    (graft-review--decide "dismiss")))

(provide 'graft-review)
;;; graft-review.el ends here
