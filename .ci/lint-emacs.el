;;; lint-emacs.el --- Fail on any warning of the byte compiler or of checkdoc  -*- lexical-binding: t; -*-

;; Run as: emacs -Q --batch -L emacs -l .ci/lint-emacs.el FILE
;; Each file has an Emacs of its own, so that a missing `require' is noticed.

(require 'bytecomp)
(require 'checkdoc)

(let* ((file (pop command-line-args-left))
       (compiled (make-temp-file "graft"))
       (byte-compile-error-on-warn t)
       (byte-compile-dest-file-function (lambda (_) compiled))
       (failed (not (byte-compile-file file))))
  (delete-file compiled)
  (checkdoc-file file)
  (kill-emacs (if (or failed (get-buffer "*Warnings*")) 1 0)))
