;;; graft-confirm.el --- Confirm a review as in a terminal  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT

;;; Commentary:

;; Emacs has no way of its own to confirm.  It runs `graft review
;; confirm' on a terminal, shows all that it prints, and passes on the
;; line that the owner types.  It never types that line itself.

;;; Code:

(require 'comint)
(require 'graft-buffer)

(defconst graft-confirm--prompt "Apply [0-9]+ of [0-9]+\\? \\[y/N\\] "
  "Matches the program's question.")

(defvar graft-confirm-mode-map
  (let ((map (make-sparse-keymap)))
    (define-key map (kbd "C-c C-c") #'graft-confirm-cancel)
    (define-key map (kbd "C-c C-k") #'graft-confirm-cancel)
    (define-key map [remap keyboard-quit] #'graft-confirm-cancel)
    map)
  "The keys of `graft-confirm-mode'.")

(define-derived-mode graft-confirm-mode comint-mode "Graft confirm"
  "The terminal in which a review is confirmed.
Type y and RET to confirm.  \\<graft-confirm-mode-map>\\[graft-confirm-cancel] cancels, even after that,
as long as some change is not sent.

\\{graft-confirm-mode-map}"
  :group 'graft :interactive nil
  ;; The usual filters would take a task's title for colours, a folder or a request for a password.
  (setq-local comint-preoutput-filter-functions (list (lambda (text) (propertize text 'read-only t))))
  (setq-local comint-output-filter-functions '(comint-postoutput-scroll-to-bottom))
  (setq-local comint-input-filter-functions nil)
  (setq-local comint-inhibit-carriage-motion t)
  (setq-local comint-input-autoexpand nil)
  (setq-local comint-input-sender #'graft-confirm--send)
  ;; RET on a line of the review must not send that line as the answer.
  (setq-local comint-get-old-input (lambda () (user-error "Type your answer at the end of the buffer")))
  (setq-local comint-scroll-to-bottom-on-input t)
  (setq bidi-paragraph-direction 'left-to-right
        header-line-format "Type y and RET to confirm.  C-g or C-c C-c cancels.")
  (add-hook 'kill-buffer-hook #'graft-confirm--detach nil t))

(defun graft-confirm--check-owner ()
  "Refuse unless a person is typing, as the program refuses a pipe."
  (when (or noninteractive executing-kbd-macro)
    (user-error "Only you can confirm, by typing: not a script, nor a keyboard macro")))

(defun graft-confirm--send (process answer)
  "Pass the owner's ANSWER to PROCESS, if it has shown the review and asked."
  (graft-confirm--check-owner)
  (unless (save-excursion
            (goto-char comint-last-input-start)
            (looking-back graft-confirm--prompt (line-beginning-position 0)))
    (user-error "Graft is not asking; wait for its question"))
  (comint-simple-send process answer))

(defun graft-confirm-cancel ()
  "Do what an interrupt does in a terminal: send no further change."
  (interactive nil graft-confirm-mode)
  (if-let ((process (get-buffer-process (current-buffer))))
      ;; A second interrupt would end it before it knows the outcome of a write.
      (unless (process-get process 'graft-stopped)
        (process-put process 'graft-stopped t)
        (graft--stop process))
    (quit-window t)))

(defun graft-confirm--detach ()
  "Let the process stop cleanly, which the end of its buffer would not."
  (when-let ((process (get-buffer-process (current-buffer))))
    (graft-confirm-cancel)
    (set-process-buffer process nil)))

(defun graft-confirm--ended (process home)
  "Close the buffer of PROCESS, say how it ended, and refresh HOME."
  (when (buffer-live-p (process-buffer process))
    (with-current-buffer (process-buffer process)
      (let ((printed (buffer-substring-no-properties (point-min) (point-max))))
        (quit-windows-on (current-buffer) t)
        (message "Graft: %s"
                 (cond ((eq (process-status process) 'signal) "confirming was cut short")
                       ((zerop (process-exit-status process)) "applied")
                       ((string-match "\\(?:^\\|\\[y/N\\] \\)graft: \\(.*\\)\n*\\'" printed)
                        (graft--plain (match-string 1 printed)))
                       (t "not every change was applied; the review says why"))))))
  (graft--refresh-home home))

(defun graft-confirm--start (home id dropped)
  "Have the program ask to confirm review ID of HOME.
DROPPED lists the numbers of the changes to leave out."
  (graft-confirm--check-owner)
  (let ((name (graft--buffer-name home (concat "confirm " id))))
    (unless (get-buffer-process name)
      (let ((process (graft--make-process
                      home
                      (graft--command home `("review" "confirm" ,id ,@(mapcar (lambda (number) (format "--drop=%d" number)) dropped)))
                      :connection-type 'pty :filter #'comint-output-filter
                      :sentinel (lambda (process _event)
                                  (unless (process-live-p process)
                                    (graft-confirm--ended process home))))))
        (with-current-buffer (get-buffer-create name)
          (graft-confirm-mode)
          (setq graft--home home)
          (set-process-buffer process (current-buffer))
          (set-marker (process-mark process) (point-max)))))
    (pop-to-buffer-same-window name)))

(provide 'graft-confirm)
;;; graft-confirm.el ends here
