;;; graft-inbox.el --- Open notices, and announce new ones  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT

;;; Commentary:

;; A notice is something that a watch found, or a proposal that waits.
;; `graft-notifications-mode' turns new ones into desktop notifications.

;;; Code:

(require 'graft-buffer)
(require 'graft-feature)
(require 'graft-review)
(require 'let-alist)
(require 'notifications)
(require 'xml)

(declare-function graft "graft")

(defcustom graft-notifications-interval 60
  "Seconds between two looks at the inbox, from when the mode is turned on."
  :type 'integer
  :group 'graft)

(defcustom graft-notifications-run-watches t
  "Whether to run the watches before each look at the inbox.
Nil is enough if graft's server, or its tick in cron, runs them."
  :type 'boolean
  :group 'graft)

(defconst graft-inbox--most-announced 3
  "More new notices than this are announced as one.")

(defvar graft-inbox--timer nil "The timer of `graft-notifications-mode'.")
(defvar graft-inbox--busy nil "The homes that are being looked at.")
(defvar graft-inbox--announced nil "For each home, the ids of its unseen notices at the last look.")
(defvar graft-inbox--troubles nil "For each home, why the last look failed.")

;;;; Opening a notice

(defun graft-inbox--open (home notice)
  "Show what NOTICE of HOME is about, and mark it as seen."
  (let-alist notice
    (let ((id (number-to-string .id)))
      (cond (.review_id (graft-review--open home .review_id))
            ((and .feature_id (not (equal .kind "digest"))) (graft-feature--open home .feature_id .page))
            (t (graft--show-buffer home (concat "notice " id) #'graft-notice-mode
                                   (lambda () (setq graft--commands (lambda () `((("inbox" "show" ,id)))))))))
      (graft--start home (list "inbox" "seen" id) nil
                    (lambda (_ failure)
                      (if failure (message "Graft: %s" (graft--plain failure))
                        (graft-inbox--refresh-overview home)))))))

(defun graft-inbox--refresh-overview (home)
  "Refresh the overview of HOME, if there is one."
  (when-let ((buffer (get-buffer (graft--buffer-name home nil))))
    (with-current-buffer buffer (graft--refresh))))

(define-derived-mode graft-notice-mode graft-base-mode "Graft notice"
  "Shows a digest as it was sent.

\\{graft-notice-mode-map}"
  :group 'graft :interactive nil
  (setq truncate-lines nil
        header-line-format nil          ; a digest says its own age
        graft--parser (lambda (text) (or (split-string text "\n" (string-empty-p text)) (error "Nothing was printed")))
        graft--draw (lambda (lines) (mapc #'graft--line lines))))

;;;; Notifications

;;;###autoload
(define-minor-mode graft-notifications-mode
  "Announce the new notices of every home as desktop notifications.
Clicking one opens what it is about.  Where there is no desktop,
the notice appears in the echo area."
  :global t :group 'graft
  (when graft-inbox--timer (cancel-timer graft-inbox--timer))
  (setq graft-inbox--timer (and graft-notifications-mode
                                (run-with-timer 0 graft-notifications-interval #'graft-inbox--look))))

(defun graft-inbox--look ()
  "Look for new notices in each home that is not being looked at already."
  (dolist (home (or (mapcar #'car graft-homes) '(nil)))
    (unless (member home graft-inbox--busy)
      (push home graft-inbox--busy)
      (if graft-notifications-run-watches
          ;; What other processes found is worth announcing even while the app is down.
          (graft-inbox--run home '("tick" "--quiet") (lambda (_ failure) (graft-inbox--read home failure)))
        (graft-inbox--read home nil)))))

(defun graft-inbox--run (home arguments done)
  "Like `graft--start' for HOME and ARGUMENTS, but DONE hears of every failure."
  (condition-case problem
      (graft--start home arguments nil done)
    (error (funcall done "" (error-message-string problem)))))

(defun graft-inbox--read (home trouble)
  "Announce what is new in HOME.  TROUBLE is why its watches could not run."
  (graft-inbox--run
   home '("inbox" "--json" "--unseen")
   (lambda (output failure)
     (setq graft-inbox--busy (delete home graft-inbox--busy))
     (let ((reason (or failure trouble)))
       (when (and reason (not (alist-get home graft-inbox--troubles nil nil #'equal)))
         (message "Graft may miss notices%s: %s" (if home (concat " of " home) "") (graft--plain reason)))
       (setf (alist-get home graft-inbox--troubles nil nil #'equal) reason))
     (when (and graft-notifications-mode (not failure))
       (graft-inbox--announce home (graft--parse output))))))

(defun graft-inbox--announce (home inbox)
  "Announce the notices in INBOX of HOME that are new, unless it is quiet hours."
  (let-alist inbox
    (unless .quiet_until
      (let* ((known (alist-get home graft-inbox--announced nil nil #'equal))
             (new (seq-remove (lambda (notice) (memql (alist-get 'id notice) known)) .notices)))
        (setf (alist-get home graft-inbox--announced nil nil #'equal)
              (mapcar (lambda (notice) (alist-get 'id notice)) .notices))
        (if (length> new graft-inbox--most-announced)
            (graft-inbox--notify home (format "%d new notices" (length new)) (alist-get 'text (car new))
                                 (lambda () (graft home)))
          (dolist (notice (reverse new))
            (graft-inbox--notify home (alist-get 'title notice) (alist-get 'text notice)
                                 (lambda () (graft-inbox--open home notice)))))
        (when new (graft-inbox--refresh-overview home))))))

(defun graft-inbox--notify (home title text open)
  "Show TITLE and TEXT of HOME on the desktop, and call OPEN on a click."
  (let ((heading (if home (format "Graft (%s)" home) "Graft"))
        (body (concat (graft--plain title) ": " (graft--plain text))))
    ;; Only a body can be escaped, and some desktops read markup in a heading too.
    (unless (and (featurep 'dbusbind)
                 (let ((inhibit-message t))
                   (notifications-notify
                    :app-name "Graft" :title heading :body (xml-escape-string body t)
                    :actions '("default" "Open")
                    :on-action (lambda (&rest _)
                                 (funcall open)
                                 (select-frame-set-input-focus (selected-frame))))))
      (message "%s: %s" heading body))))

(provide 'graft-inbox)
;;; graft-inbox.el ends here
