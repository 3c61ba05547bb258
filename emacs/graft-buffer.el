;;; graft-buffer.el --- What all of Graft's buffers share  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT

;;; Commentary:

;; A buffer of Graft's runs some commands in the background and draws
;; their results.  This file has that cycle, and the lines and tables
;; to draw with.  Text enters a buffer only through `graft--insert'.

;;; Code:

(require 'browse-url)
(require 'cl-lib)
(require 'graft-process)

(defcustom graft-refresh-interval 60
  "Seconds after which a visible buffer of Graft's refreshes, or nil for never."
  :type '(choice (integer :tag "Seconds") (const :tag "Never" nil))
  :group 'graft)

(defface graft-title '((t :inherit bold :height 1.2))
  "A buffer's title." :group 'graft)
(defface graft-heading '((t :inherit (bold font-lock-function-name-face)))
  "The heading of a section or a widget." :group 'graft)
(defface graft-column '((t :inherit (bold underline)))
  "The heading of a column." :group 'graft)
(defface graft-marked '((t :inherit secondary-selection))
  "A marked row." :group 'graft)

(defconst graft--tone-faces
  '(("danger" . error) ("warning" . warning) ("success" . success)
    ("info" . font-lock-type-face) ("accent" . font-lock-keyword-face) ("muted" . shadow))
  "The face for each of a blueprint's tones.")

(defconst graft--garbage (* 64 1024 1024)
  "The bytes of garbage to allow while drawing, which otherwise mostly collects.")

(defconst graft--most-lines 1000
  "A longer buffer refreshes only when asked, since drawing it would be felt.")

(defvar-local graft--commands nil
  "A function that returns the commands to run, each as (ARGUMENTS INPUT).")
(defvar-local graft--draw nil
  "A function that inserts the buffer's text, given each command's result.")
(defvar-local graft--loaded #'ignore
  "A function that is called after each refresh, before the buffer is drawn.")
(defvar-local graft--drawn #'ignore
  "A function that is called after each refresh, once the buffer is drawn.")
(defvar-local graft--parser #'graft--parse
  "A function that makes a result of what a command printed.")
(defvar-local graft--results nil "The results that the buffer shows.")
(defvar-local graft--failure nil "Why the last refresh failed, if it did.")
(defvar-local graft--processes nil "The processes of the refresh that is under way.")
(defvar-local graft--progress nil "What the refresh that is under way last said.")
(defvar-local graft--tried nil "When the last refresh ended, in seconds, or nil if one is due.")
(defvar-local graft--as-of nil "When the oldest of what is shown was read.")
(defvar-local graft--timer nil "The timer that keeps this buffer current.")
(defvar-local graft--items nil
  "What the parts of the buffer stand for, by the number in `graft-item'.
An item is a plist.  Its :id finds it again after a refresh, :open is a
function for `graft-open', and :url an address for `graft-browse'.")

;;;; The mode

(defvar graft-base-mode-map
  (let ((map (make-sparse-keymap)))
    (define-key map (kbd "RET") #'graft-open)
    (define-key map [mouse-2] #'graft-open)
    (define-key map [follow-link] 'mouse-face)
    (define-key map (kbd "TAB") #'graft-next-item)
    (define-key map [backtab] #'graft-previous-item)
    (define-key map (kbd "M-n") #'graft-next-section)
    (define-key map (kbd "M-p") #'graft-previous-section)
    (define-key map "n" #'next-line)
    (define-key map "p" #'previous-line)
    (define-key map "o" #'graft-browse)
    (define-key map "w" #'graft-copy)
    map)
  "The keys of every buffer of Graft's.")

(define-derived-mode graft-base-mode special-mode "Graft"
  "The parent of Graft's modes."
  :group 'graft :interactive nil
  (buffer-disable-undo)
  (setq truncate-lines t
        bidi-paragraph-direction 'left-to-right
        header-line-format '(:eval (graft--header))
        graft--timer (run-with-timer 5 5 #'graft--keep-current (current-buffer)))
  (setq-local revert-buffer-function (lambda (&rest _) (graft--refresh current-prefix-arg)))
  (add-hook 'kill-buffer-hook #'graft--leave nil t)
  (add-hook 'change-major-mode-hook #'graft--leave nil t))

(defun graft--buffer-name (home name)
  "Return the name of the buffer for NAME in HOME."
  (format "*graft%s%s*" (if home (format "[%s]" home) "") (if name (concat " " name) "")))

(defun graft--show-buffer (home name mode &optional prepare)
  "Show the buffer for NAME in HOME, in MODE, and refresh it.
Call PREPARE in it before that."
  (pop-to-buffer-same-window (graft--buffer-name home name))
  (unless (eq major-mode mode)
    (funcall mode))
  (setq graft--home home)
  (when prepare (funcall prepare))
  (graft--refresh))

(defun graft--leave ()
  "Stop this buffer's timer and processes."
  (cancel-timer graft--timer)
  (graft--abandon))

(defun graft--header ()
  "Return the header line: the age of what is shown, and any refresh."
  (string-replace
   "%" "%%"
   (string-join
    (delq nil (list (and graft--failure (propertize "Could not refresh" 'face 'error))
                    (and graft--as-of (format "Read %s ago" (graft--age graft--as-of)))
                    (and graft--processes (graft--plain (or graft--progress "Refreshing…")))
                    "h lists the keys"))
    "  |  ")))

(defun graft--age (time)
  "Return how long ago TIME was, in words."
  (let ((seconds (max 0 (float-time (time-since time)))))
    (cond ((< seconds 120) (format "%d s" seconds))
          ((< seconds 7200) (format "%d min" (/ seconds 60)))
          ((< seconds 172800) (format "%d h" (/ seconds 3600)))
          (t (format "%d days" (/ seconds 86400))))))

;;;; Refreshing

(defun graft--abandon ()
  "Stop the refresh that is under way, whose results are then ignored."
  (mapc #'graft--stop graft--processes)
  (setq graft--processes nil graft--progress nil))

(defun graft--refresh (&optional everything)
  "Start to refresh this buffer.  With EVERYTHING, read even recent data again."
  (graft--abandon)
  (let* ((buffer (current-buffer))
         (commands (funcall graft--commands))
         (ended (make-list (length commands) nil))
         (processes nil))
    (cl-flet ((if-current (action)
                (when (and (buffer-live-p buffer) processes
                           (eq processes (buffer-local-value 'graft--processes buffer)))
                  (with-current-buffer buffer
                    (funcall action)
                    (force-mode-line-update)))))
      (condition-case problem
          (setq processes
                (seq-map-indexed
                 (lambda (command index)
                   (graft--start
                    graft--home (append (and everything '("--refresh")) (car command)) (cadr command)
                    (lambda (&rest outcome)
                      (setf (nth index ended) outcome)
                      (unless (memq nil ended)
                        (if-current (lambda () (graft--finish ended)))))
                    (lambda (text) (if-current (lambda () (setq graft--progress text))))))
                 commands)
                graft--processes processes)
        (error (setq ended (list (list "" (error-message-string problem)))))))
    (unless (memq nil ended) ; nothing could start, or all has ended already
      (graft--finish ended))
    (force-mode-line-update)))

(defun graft--finish (outcomes)
  "Draw OUTCOMES, each (OUTPUT FAILURE), or keep what is shown and say why."
  (setq graft--processes nil graft--progress nil graft--tried (float-time))
  (condition-case problem
      ;; A view in which only one widget failed is printed all the same.
      (setq graft--results (let ((gc-cons-threshold graft--garbage))
                             (mapcar (lambda (outcome) (funcall graft--parser (car outcome))) outcomes))
            graft--as-of (current-time)
            graft--failure nil)
    (error (setq graft--failure (or (seq-some #'cadr outcomes) (error-message-string problem)))))
  (funcall graft--loaded)
  (graft--redraw)
  (funcall graft--drawn))

(defun graft--keep-current (buffer)
  "Refresh BUFFER if it is visible and due, and keep its age true."
  (when (and (buffer-live-p buffer) (get-buffer-window buffer 'visible))
    (with-current-buffer buffer
      (force-mode-line-update)
      (when (and (not (or graft--processes isearch-mode (region-active-p)))
                 (or (not graft--tried)
                     (and graft-refresh-interval (> (- (float-time) graft--tried) graft-refresh-interval)
                          (<= (count-lines (point-min) (point-max)) graft--most-lines))))
        (graft--refresh)))))

(defun graft--refresh-home (home)
  "Refresh the visible buffers of HOME, and the others once they are visible."
  (dolist (buffer (buffer-list))
    (with-current-buffer buffer
      (when (and (derived-mode-p 'graft-base-mode) (equal graft--home home))
        (if (or (get-buffer-window buffer 'visible) (eq buffer (window-buffer)))
            (graft--refresh)
          (setq graft--tried nil))))))

;;;; Drawing

(defun graft--redraw ()
  "Draw the buffer again, with each window on the item that it was on."
  (let ((inhibit-read-only t)
        (gc-cons-threshold graft--garbage)
        (here (graft--place (point)))
        (windows (mapcar (lambda (window)
                           (list window (graft--place (window-point window))
                                 (count-lines (window-start window)
                                              (save-excursion (goto-char (window-point window))
                                                              (line-beginning-position)))))
                         (get-buffer-window-list nil nil t))))
    (erase-buffer)
    (setq graft--items (make-hash-table))
    (when graft--failure
      (graft--paragraph (concat (if graft--results "Could not refresh, so this may be old: " "Could not read this: ")
                                graft--failure)
                        'error)
      (insert "\n"))
    (when graft--results
      (apply graft--draw graft--results))
    (pcase-dolist (`(,window ,place ,lines-above) windows)
      (graft--return-to place)
      (set-window-point window (point))
      (set-window-start window (line-beginning-position (- 1 lines-above)) t))
    (graft--return-to here)
    (set-buffer-modified-p nil)))

(defun graft--place (position)
  "Return what `graft--return-to' needs to find POSITION again."
  (save-excursion
    (goto-char position)
    (list (plist-get (graft--item) :id) (line-number-at-pos) (current-column))))

(defun graft--return-to (place)
  "Move to the item of PLACE, or to its line if the item has gone."
  (pcase-let ((`(,id ,line ,column) place))
    (unless (and id (graft--goto id))
      (goto-char (point-min))
      (forward-line (1- line)))
    (let ((start (point)))
      (move-to-column column)
      (when (and id (not (equal id (plist-get (graft--item) :id))))
        (goto-char start)))))

(defun graft--goto (id)
  "Move to the item with ID.  Return nil if there is none."
  (when-let ((number (cl-loop for number being the hash-keys of graft--items using (hash-values item)
                              when (equal id (plist-get item :id)) return number))
             (position (text-property-any (point-min) (point-max) 'graft-item number)))
    (goto-char position)))

(defun graft--item ()
  "Return the item at point.  At the end of a line, that is its last one."
  (and graft--items
       (gethash (get-text-property (if (and (eolp) (not (bolp))) (1- (point)) (point)) 'graft-item)
                graft--items)))

(defun graft--attach (start item)
  "Make the text from START to point stand for ITEM."
  (when item
    (let ((number (hash-table-count graft--items)))
      (puthash number item graft--items)
      (put-text-property start (point) 'graft-item number))))

(defun graft--insert (text &optional face item)
  "Insert TEXT as plain text in FACE, standing for ITEM."
  (let ((start (point)))
    (insert (propertize (graft--plain text) 'face face
                        'mouse-face (and (plist-get item :open) 'highlight)))
    (graft--attach start item)))

(defun graft--line (text &optional face item)
  "Insert a line of TEXT in FACE, standing for ITEM."
  (graft--insert text face item)
  (insert "\n"))

(defun graft--width ()
  "Return the width to draw in."
  (1- (window-body-width (get-buffer-window nil t))))

(defun graft--paragraph (text &optional face item)
  "Insert TEXT in FACE, standing for ITEM, on as many lines as it needs."
  (let ((start (point))
        (fill-column (graft--width))
        (adaptive-fill-mode nil))
    (graft--line text face item)
    (when (> (string-width text) fill-column)
      (fill-region-as-paragraph start (point) nil t))))

(defun graft--heading (text &optional item)
  "Start a section with the heading TEXT, standing for ITEM."
  (insert "\n")
  (let ((start (point)))
    (graft--paragraph text 'graft-heading item)
    (put-text-property start (1- (point)) 'graft-section t)))

(defun graft--column-widths (rows)
  "Return the width of each column of ROWS, cutting the widest to fit the window."
  (let ((widths (make-vector (apply #'max (mapcar #'length rows)) 0)))
    (dolist (row rows)
      (seq-do-indexed (lambda (cell index)
                        (aset widths index (min 200 (max (aref widths index) (string-width (car cell))))))
                      row))
    (while (and (> (apply #'+ (* 2 (length widths)) (append widths nil)) (graft--width))
                (> (seq-max widths) 16))
      (cl-decf (aref widths (seq-position widths (seq-max widths)))))
    widths))

(defun graft--table (rows &optional right)
  "Insert ROWS in columns.  RIGHT lists whether each is one of figures.
A row is a list of cells, each (TEXT FACE ITEM), or a function that
inserts a line which does not stand in the columns."
  (let* ((rows (mapcar (lambda (row)
                         (if (functionp row) row
                           (mapcar (lambda (cell) (cons (graft--plain (car cell)) (cdr cell))) row)))
                       rows))
         (widths (graft--column-widths (seq-remove #'functionp rows))))
    (dolist (row rows)
      (if (functionp row)
          (funcall row)
        (seq-do-indexed (lambda (cell index) (graft--cell cell (aref widths index) (nth index right))) row)
        (insert "\n")))))

(defun graft--cell (cell width right)
  "Insert CELL in WIDTH columns.  With RIGHT it is a figure, which is never cut."
  (pcase-let* ((`(,text ,face ,item) cell)
               (shown (if right text (truncate-string-to-width text width nil nil "…")))
               (padding (make-string (max 0 (- width (string-width shown))) ?\s))
               (start (point)))
    ;; A displayed space keeps right-to-left text from changing the order of the columns.
    (insert (if (plist-get item :marked) "*" " ") (propertize " " 'display '(space :width 1)) (if right padding ""))
    (let ((text-start (point)))
      (graft--insert shown face)
      (when (plist-get item :open)
        (put-text-property text-start (point) 'mouse-face 'highlight)))
    (unless right (insert padding))
    (graft--attach start (append item (list :text text)))))

;;;; Commands

(defun graft-open (&optional event)
  "Open what is at point, or where the mouse EVENT happened."
  (interactive (list last-nonmenu-event) graft-base-mode)
  (when (mouse-event-p event)
    (mouse-set-point event))
  (let ((item (graft--item)))
    (cond ((plist-get item :open) (funcall (plist-get item :open)))
          ((plist-get item :url) (graft-browse))
          (t (user-error "There is nothing to open here")))))

(defun graft-browse ()
  "Open the record at point in a web browser."
  (interactive nil graft-base-mode)
  (graft--browse (plist-get (graft--item) :url)))

(defun graft--browse (url)
  "Open URL if it is a web or mail address, since Emacs would act on other kinds."
  (unless (and url (string-match-p "\\`\\(https?://\\|mailto:\\)" url))
    (user-error "There is no link here"))
  (browse-url url))

(defun graft-copy ()
  "Copy the whole text of the cell at point, and show it."
  (interactive nil graft-base-mode)
  (let ((text (or (plist-get (graft--item) :text) (user-error "There is no cell here"))))
    (kill-new text)
    (message "%s" text)))

(defun graft--move (property backward)
  "Move to the next start of text with PROPERTY, or with BACKWARD the previous."
  (let ((position (point))
        (step (if backward #'previous-single-property-change #'next-single-property-change)))
    (when backward ; leave the padding of the cell that point is in
      (setq position (save-excursion (skip-chars-backward " ") (point)))
      (unless (eq (get-text-property position property) (get-text-property (point) property))
        (setq position (or (funcall step (1+ (point)) property) position))))
    (while (and (setq position (funcall step position property))
                (not (get-text-property position property))))
    (goto-char (or position (user-error "There is no other")))
    (let ((end (next-single-property-change (point) property nil (point-max))))
      (skip-chars-forward " " (1- end)))))

(defun graft-next-item ()
  "Move to the next control or cell."
  (interactive nil graft-base-mode)
  (graft--move 'graft-item nil))

(defun graft-previous-item ()
  "Move to the previous control or cell."
  (interactive nil graft-base-mode)
  (graft--move 'graft-item t))

(defun graft-next-section ()
  "Move to the next heading."
  (interactive nil graft-base-mode)
  (graft--move 'graft-section nil))

(defun graft-previous-section ()
  "Move to the previous heading."
  (interactive nil graft-base-mode)
  (graft--move 'graft-section t))

(defun graft--choose (prompt choices &optional free default)
  "Ask with PROMPT for one of CHOICES, each (LABEL . VALUE), and return its value.
With FREE, other text is returned as it is.  DEFAULT is a label.
Choices with the same label are numbered."
  (let ((seen (make-hash-table :test #'equal))
        (completion-ignore-case t)
        (answer ""))
    (setq choices
          (mapcar (lambda (choice)
                    (let* ((label (graft--plain (car choice)))
                           (count (cl-incf (gethash label seen 0))))
                      (cons (if (= count 1) label (format "%s <%d>" label count)) (cdr choice))))
                  choices))
    (cl-loop do (setq answer (completing-read (format-prompt "%s" default (graft--plain prompt))
                                              choices nil (not free) nil nil default))
             until (or free (assoc answer choices)))
    (if (assoc answer choices) (cdr (assoc answer choices)) answer)))

(provide 'graft-buffer)
;;; graft-buffer.el ends here
