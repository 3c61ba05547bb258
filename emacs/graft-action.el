;;; graft-action.el --- Propose a row's action  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT

;;; Commentary:

;; Asks for the values of one of a feature's actions, and opens a
;; review of it.  Nothing is written to the app here.

;;; Code:

(require 'graft-buffer)
(require 'let-alist)

(defvar graft-action--text-map
  (let ((map (make-sparse-keymap)))
    (set-keymap-parent map minibuffer-local-map)
    (define-key map (kbd "C-j") #'newline)
    map)
  "The keys for typing a text of several lines.")

(defun graft-action--propose (home feature action request)
  "Ask for the values of ACTION of FEATURE in HOME, and propose it.
REQUEST is the input of graft's propose command, without the values.
Return the id of the review."
  (let ((values nil))
    (dolist (ask (alist-get 'asks action))
      (let* ((name (alist-get 'param ask))
             (value (graft-action--read
                     ask (lambda ()
                           (with-temp-message "Asking the app…"
                             (graft--call-json home (list "review" "choices" feature name) request))))))
        (unless (eq value 'omit)
          (push (cons name value) values))))
    (let ((review (with-temp-message "Proposing…"
                    (graft--call-json home (list "review" "propose" feature "--json")
                                      (cons (cons "values" values) request)))))
      (alist-get 'id review))))

(defun graft-action--read (ask choices)
  "Ask for the value that ASK describes, and return it, or `omit'.
CHOICES is a function that returns what the app offers for it."
  (let-alist ask
    (let ((label (graft--plain (if .step (concat .step ": " .label) .label)))
          (empty (cond (.optional '(("(leave out)" . omit))) (.clearable '(("(none)"))))))
      (cond
       (.listed
        (graft--choose label (or (append (graft-action--choices (funcall choices)) empty)
                                 (user-error "The app offers nothing for %s" label))
                       nil (and .optional (caar empty))))
       ((equal .kind "bool")
        (graft--choose label `(("yes" . t) ("no" . :json-false) ,@empty)))
       (t
        (let ((typed (cond (.suggests (graft--choose (concat label " (or its number, as in #12)")
                                                     (graft-action--choices (funcall choices)) t))
                           (.rewrites (graft-action--read-text ask label (alist-get 'value (car (funcall choices)))))
                           (t (graft-action--read-text ask label nil)))))
          (cond ((not (stringp typed)) typed)
                ((not (string-blank-p typed)) (graft-action--value .kind typed))
                (empty (cdar empty))
                (t (user-error "%s needs a value" label)))))))))

(defun graft-action--choices (choices)
  "Return the app's CHOICES in the form that `graft--choose' takes."
  (mapcar (lambda (choice) (let-alist choice (cons .label .value))) choices))

(defun graft-action--read-text (ask label present)
  "Read the text for ASK under LABEL, starting from the PRESENT one."
  (let-alist ask
    (let ((hints (delq nil (list (cdr (assoc .kind '(("date" . "YYYY-MM-DD") ("time" . "YYYY-MM-DD [HH:MM]")
                                                     ("list" . "separated by commas"))))
                                 (and .multiline "C-j for a new line")
                                 (cond (.optional "optional") (.clearable "empty to clear it"))))))
      (read-from-minibuffer (concat label (and hints (format " (%s)" (string-join hints "; "))) ": ")
                            present (and .multiline graft-action--text-map)))))

(defun graft-action--value (kind typed)
  "Return the text TYPED as a value of KIND."
  (pcase kind
    ("number" (if (string-match-p "\\`\\s-*-?[0-9]*\\.?[0-9]+\\s-*\\'" typed)
                  (string-to-number typed)
                (user-error "Type a number such as 3 or 0.5, not %s" typed)))
    ("text" typed)
    (_ (string-trim typed))))

(provide 'graft-action)
;;; graft-action.el ends here
