;;; graft-process.el --- Run the graft program  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT

;;; Commentary:

;; The settings that say which program and which home to use, and the
;; one place where a process is started.  No shell is ever involved.

;;; Code:

(require 'json)
(require 'seq)
(require 'subr-x)

(defgroup graft nil
  "Features, notices and reviews of Graft."
  :group 'applications
  :prefix "graft-")

(defcustom graft-program "graft"
  "The name or the path of the graft program."
  :type 'string)

(defcustom graft-homes nil
  "Graft's homes, as a list of (NAME . PROPERTIES).
A home is the folder that holds one account's features and reviews.
The first is the default.  With none, Emacs uses the same home as a
terminal does.  PROPERTIES may have these keys:

:directory    The home's folder.  Such a home takes none of the GRAFT_
              variables of Emacs, which could name another account.
:arguments    Flags for every command, such as (\"--sample\").
:environment  Further variables, each as \"NAME=VALUE\".
:hermes       What takes the place of `graft-hermes-command'."
  :type '(alist :key-type (string :tag "Name")
                :value-type (plist :options ((:directory directory)
                                             (:arguments (repeat string))
                                             (:environment (repeat string))
                                             (:hermes (repeat string)))))
  :risky t)

(defvar-local graft--home nil
  "The name of this buffer's home, or nil for that of a terminal.")

(defun graft--current-home ()
  "Return the name of this buffer's home, or else that of the default one."
  (if (local-variable-p 'graft--home) graft--home (caar graft-homes)))

(defun graft--read-home ()
  "Ask for the name of a home."
  (unless graft-homes
    (user-error "Name your homes in the option `graft-homes' first"))
  (completing-read (format-prompt "Home" (caar graft-homes))
                   graft-homes nil t nil nil (caar graft-homes)))

(defun graft--home-property (home key)
  "Return HOME's property KEY in `graft-homes'."
  (when home
    (plist-get (cdr (or (assoc home graft-homes)
                        (user-error "There is no home %s in `graft-homes'" home)))
               key)))

(defun graft--environment (home)
  "Return the environment of a process in HOME."
  (let ((directory (graft--home-property home :directory)))
    (append (graft--home-property home :environment)
            (if directory
                (cons (concat "GRAFT_HOME=" (expand-file-name directory "~"))
                      (seq-remove (lambda (entry) (string-prefix-p "GRAFT_" entry))
                                  process-environment))
              process-environment))))

(defun graft--command (home arguments)
  "Return the command line that gives ARGUMENTS to graft in HOME."
  (append (list graft-program) (graft--home-property home :arguments) arguments))

(defun graft--make-process (home command &rest options)
  "Start COMMAND for HOME, with OPTIONS as for `make-process'."
  ;; The current folder may be remote, or deleted.
  (let* ((default-directory temporary-file-directory)
         (process-environment (graft--environment home))
         (program (or (executable-find (car command))
                      (user-error "Cannot find the program %s; see M-x customize-group RET graft"
                                  (car command)))))
    (apply #'make-process :name "graft" :command (cons program (cdr command))
           :coding 'utf-8-unix options)))

(defun graft--start (home arguments input done &optional progress)
  "Run graft in HOME with ARGUMENTS, and return the process at once.
INPUT, unless nil, is sent to it as JSON.  When it has ended, call DONE
with what it printed and with why it failed, or nil.  Until then, call
PROGRESS with each message that it writes."
  (let* ((output nil) (messages "") (open 2) (process nil)
         (sentinel
          (lambda (ended _event)
            ;; Either stream may close first.
            (when (and (not (process-live-p ended)) (zerop (setq open (1- open))))
              (funcall done (apply #'concat (nreverse output))
                       (graft--failure process messages)))))
         (errors (make-pipe-process
                  :name "graft messages" :noquery t :coding 'utf-8-unix :sentinel sentinel
                  :filter (lambda (_ text)
                            (setq messages (concat messages text))
                            (when progress
                              (funcall progress (car (last (split-string messages "\n" t))))))))
         (unused (process-buffer errors)))
    (set-process-buffer errors nil)
    (kill-buffer unused)
    (unwind-protect
        (setq process (graft--make-process
                       home (graft--command home arguments)
                       :connection-type 'pipe :noquery t :stderr errors :sentinel sentinel
                       :filter (lambda (_ text) (push text output))))
      (unless process (delete-process errors)))
    ;; A process that has failed already says why by itself.
    (ignore-errors
      (when input (process-send-string process (json-encode input)))
      (process-send-eof process))
    process))

(defun graft--failure (process messages)
  "Return why PROCESS failed, given its MESSAGES, or nil if it did not."
  (unless (and (eq (process-status process) 'exit) (zerop (process-exit-status process)))
    (let ((reason (string-trim (if (string-match "^graft: " messages)
                                   (substring messages (match-end 0))
                                 messages))))
      (if (string-empty-p reason)
          (format "graft ended with status %d" (process-exit-status process))
        reason))))

(defun graft--stop (process)
  "Ask PROCESS to end cleanly, if it is still alive."
  (when (process-live-p process)
    (interrupt-process process)))

(defun graft--parse (text)
  "Return the JSON in TEXT as alists and lists, with nil for false and null."
  (let ((json-object-type 'alist) (json-array-type 'list) (json-key-type 'symbol)
        (json-false nil) (json-null nil))
    (json-read-from-string text)))

(defun graft--call (home arguments &optional input)
  "Run graft in HOME with ARGUMENTS and INPUT, wait, and return what it printed.
Quitting stops it.  Signal a user error if it fails."
  (let* ((result nil)
         (process (graft--start home arguments input (lambda (&rest ended) (setq result ended)))))
    (unwind-protect
        (while (not result) (accept-process-output nil 0.02))
      (graft--stop process))
    (when (cadr result)
      (user-error "Graft: %s" (graft--plain (cadr result))))
    (car result)))

(defun graft--call-json (home arguments &optional input)
  "Return the parsed result of `graft--call' for HOME, ARGUMENTS and INPUT."
  (graft--parse (graft--call home arguments input)))

(defun graft--plain (text)
  "Return TEXT as one line with no properties, which can only be read.
Control characters, and those that reorder a line, are spelt out."
  (replace-regexp-in-string
   "[\0-\x1f\x7f\u0080-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]"
   (lambda (found)
     (if (member found '("\n" "\t")) " " (format "\\u%04x" (string-to-char found))))
   (substring-no-properties (or text "")) t t))

(provide 'graft-process)
;;; graft-process.el ends here
