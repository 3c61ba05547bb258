;;; graft-hermes.el --- Send a request to Hermes  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT

;;; Commentary:

;; Runs one query of Hermes' command line, and shows its answer.

;;; Code:

(require 'graft-buffer)
(require 'graft-feature)

(defcustom graft-hermes-command '("hermes" "chat" "--quiet")
  "The command to which `graft-ask' adds --query=REQUEST.
Hermes' own -z is not used, since it approves every command of the agent's."
  :type '(repeat string)
  :risky t
  :group 'graft)

(define-derived-mode graft-hermes-mode special-mode "Graft Hermes"
  "Shows requests to Hermes and its answers.  Killing the buffer stops Hermes.

\\{graft-hermes-mode-map}"
  :group 'graft :interactive nil
  (setq word-wrap t
        mode-line-process '(":%s")
        bidi-paragraph-direction 'left-to-right)
  (setq-local revert-buffer-function #'ignore))

(define-key graft-hermes-mode-map "A" #'graft-ask)
(define-key graft-base-mode-map "A" #'graft-ask)

(defun graft-hermes--append (buffer text &optional face)
  "Add TEXT in FACE to the end of BUFFER, as plain lines."
  (when (buffer-live-p buffer)
    (with-current-buffer buffer
      (let ((inhibit-read-only t))
        (goto-char (point-max))
        (insert (propertize (mapconcat #'graft--plain (split-string (string-replace "\r" "" text) "\n") "\n")
                            'face face))
        (dolist (window (get-buffer-window-list nil nil t))
          (set-window-point window (point)))))))

;;;###autoload
(defun graft-ask (request)
  "Send REQUEST to Hermes, and show its answer when it comes.
In a feature's buffer, the request says which feature it is about."
  (interactive
   (list (read-string "Ask Hermes: "
                      (if graft-feature--id (format "In the Graft feature %s, " graft-feature--id) ""))))
  (when (string-blank-p request)
    (user-error "There is nothing to ask"))
  (let* ((home (graft--current-home))
         (name (graft--buffer-name home "Hermes")))
    (when (get-buffer-process name)
      (user-error "Hermes is still at work on your last request"))
    (let ((process (graft--make-process
                    home (append (or (graft--home-property home :hermes) graft-hermes-command)
                                 (list (concat "--query=" request)))
                    :connection-type 'pipe
                    :filter (lambda (process text) (graft-hermes--append (process-buffer process) text))
                    :sentinel (lambda (process _event) (graft-hermes--ended process home)))))
      (with-current-buffer (get-buffer-create name)
        (unless (derived-mode-p 'graft-hermes-mode) (graft-hermes-mode))
        (setq graft--home home)
        (set-process-buffer process (current-buffer))
        (graft-hermes--append (current-buffer) (concat "> " request "\n") 'bold)
        (display-buffer (current-buffer)))
      (ignore-errors (process-send-eof process))))) ; it may have failed already

(defun graft-hermes--ended (process home)
  "Say how PROCESS ended, and show what it has saved or proposed in HOME."
  (unless (process-live-p process)
    (graft-hermes--append (process-buffer process)
                          (if (zerop (process-exit-status process)) "\n"
                            (format "\nHermes failed, with status %d.\n\n" (process-exit-status process)))
                          'error)
    (graft--refresh-home home)))

(provide 'graft-hermes)
;;; graft-hermes.el ends here
