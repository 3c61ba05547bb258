;;; graft-feature.el --- Show a feature as tables  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT

;;; Commentary:

;; Draws `graft show --layout'.  The program words, sorts and searches
;; the rows, so each choice made here is a new request.

;;; Code:

(require 'graft-action)
(require 'graft-buffer)
(require 'graft-review)
(require 'iso8601)
(require 'let-alist)

(defvar-local graft-feature--id nil "The id of this buffer's feature.")
(defvar-local graft-feature--choices nil
  "What the viewer has chosen, as nested alists with strings for keys.
It has the keys viewer and page, as the program takes them, and rows.")
(defvar-local graft-feature--shown-choices nil "The choices that the buffer shows.")
(defvar-local graft-feature--marked nil "The marked rows, each as (WIDGET-ID KEY).")
(defvar-local graft-feature--opening nil "The id of the widget whose drill-down is awaited.")

(defvar graft-feature-mode-map
  (let ((map (make-sparse-keymap)))
    (define-key map "a" #'graft-feature-act)
    (define-key map "c" #'graft-feature-set-control)
    (define-key map "S" #'graft-feature-sort)
    (define-key map "/" #'graft-feature-search)
    (define-key map "^" #'graft-feature-close-drill)
    (define-key map "m" #'graft-feature-mark)
    (define-key map "u" #'graft-feature-unmark)
    (define-key map "U" #'graft-feature-unmark-all)
    (define-key map "+" #'graft-feature-more-rows)
    (define-key map "r" #'graft-feature-reset)
    (easy-menu-define nil map "The menu of a feature."
      '("Feature"
        ["Set a control…" graft-feature-set-control] ["Sort" graft-feature-sort]
        ["Search…" graft-feature-search] ["More rows" graft-feature-more-rows]
        ["Close the drill-down" graft-feature-close-drill] ["Reset choices" graft-feature-reset]
        "--"
        ["Open in the browser" graft-browse] ["Mark" graft-feature-mark] ["Unmark" graft-feature-unmark]
        ["Propose an action…" graft-feature-act]))
    map)
  "The keys of `graft-feature-mode'.")

(define-derived-mode graft-feature-mode graft-base-mode "Graft feature"
  "Shows a feature, with each widget as a table.
RET sets a control, sorts by a column, lists the rows behind a
figure, or opens a row's record.

\\{graft-feature-mode-map}"
  :group 'graft :interactive nil
  (setq graft--commands #'graft-feature--commands
        graft--loaded #'graft-feature--loaded
        graft--drawn #'graft-feature--show-drill
        graft--draw #'graft-feature--draw))

(defun graft-feature--open (home id &optional page)
  "Show the feature of HOME that has ID, on PAGE if that is given.
PAGE is an alist such as ((project . 3))."
  (graft--show-buffer
   home (concat "feature " id) #'graft-feature-mode
   (lambda ()
     (setq graft-feature--id id)
     (when page
       (graft-feature--put '("page") (mapcar (lambda (part) (cons (symbol-name (car part)) (cdr part))) page))))))

;;;; Choices

(defun graft-feature--get (&rest path)
  "Return the choice at PATH."
  (seq-reduce (lambda (within key) (cdr (assoc key within))) path graft-feature--choices))

(defun graft-feature--with (choices path value)
  "Return a copy of CHOICES that has VALUE at PATH."
  (if (null path) value
    (let ((old (assoc (car path) choices)))
      (cons (cons (car path) (graft-feature--with (cdr old) (cdr path) value))
            (remq old choices)))))

(defun graft-feature--put (path value)
  "Choose VALUE at PATH."
  (setq graft-feature--choices (graft-feature--with graft-feature--choices path value)))

(defun graft-feature--choose (path value)
  "Choose VALUE at PATH, and refresh."
  (graft-feature--put path value)
  (graft--refresh))

(defun graft-feature--commands ()
  "Return the command that gives this buffer's view."
  `((("show" ,graft-feature--id "--layout" "--viewer=-"
      ,(format "--rows=%d" (or (graft-feature--get "rows") 0))
      ,@(mapcar (lambda (part) (format "--%s=%d" (car part) (cdr part))) (graft-feature--get "page")))
     ,(or (graft-feature--get "viewer") (make-hash-table)))))

(defun graft-feature--loaded ()
  "Keep the choices in step with what is shown, and note the data's age."
  (cond ((not graft--failure)
         (setq graft-feature--shown-choices graft-feature--choices
               graft--as-of (when-let ((time (alist-get 'as_of (car graft--results))))
                              (encode-time (iso8601-parse time)))))
        (graft--results
         (setq graft-feature--choices graft-feature--shown-choices
               graft-feature--opening nil))))

;;;; Drawing

(defun graft-feature--draw (view)
  "Insert VIEW."
  (let-alist view
    (graft--paragraph .title 'graft-title)
    (when .description (graft--paragraph .description 'shadow))
    (dolist (caveat .caveats) (graft--paragraph caveat 'warning))
    (pcase-dolist (`(,label ,text ,problem ,set) (graft-feature--controls view))
      (let ((item (list :id (list 'control label) :open set)))
        (graft--insert (concat label ": ") nil (list :id (list 'label label) :open set))
        (graft--line text 'link item)
        (when problem (graft--paragraph problem 'error))))
    (mapc #'graft-feature--draw-widget .widgets)
    ;; A row that is no longer shown must not be acted on.
    (let ((shown (make-hash-table :test #'equal)))
      (maphash (lambda (_ item) (puthash (plist-get item :row-id) t shown)) graft--items)
      (setq graft-feature--marked (seq-filter (lambda (id) (gethash id shown)) graft-feature--marked)))))

(defun graft-feature--draw-widget (widget &optional parent)
  "Insert WIDGET, which lists the rows behind a figure of PARENT if that is given."
  (let-alist widget
    (let ((item (list :widget widget :parent parent)))
      (cond (parent (graft--heading (format "Rows behind %s  (^ closes)" (or .title "the figure")) `(:id ,.id ,@item)))
            (.title (graft--heading .title `(:id ,.id ,@item)))
            (t (insert "\n")))
      (dolist (block .blocks)
        (if (equal (alist-get 'kind block) "table")
            (graft-feature--draw-table block item)
          (dolist (line (alist-get 'lines block))
            (graft--paragraph line (cdr (assoc (alist-get 'kind block) '(("note" . shadow) ("error" . error)))) item))))
      (when .actions
        (graft--paragraph (concat "[a] " (mapconcat (lambda (action) (alist-get 'label action)) .actions ", ")) 'shadow item))
      (when .drill (graft-feature--draw-widget .drill widget)))))

(defun graft-feature--draw-table (table item)
  "Insert TABLE, of the widget that ITEM stands for."
  (let ((columns (alist-get 'columns table)))
    (graft--table
     (cons (seq-map-indexed (lambda (column index) (graft-feature--column column index item)) columns)
           (mapcar (lambda (row) (graft-feature--row row columns item)) (alist-get 'rows table)))
     (mapcar (lambda (column) (alist-get 'right column)) columns))))

(defun graft-feature--column (column index item)
  "Return the cell that heads COLUMN, at INDEX in the widget of ITEM."
  (let-alist column
    (let* ((widget (plist-get item :widget))
           (sort (alist-get 'sort widget)))
      (list (concat .label (and .sort (cond ((equal sort .sort) " ▲") ((equal sort (concat "-" .sort)) " ▼"))))
            'graft-column
            `(:id (column ,(alist-get 'id widget) ,.sort ,index) :column ,column
                  :open ,(and .sort #'graft-feature-sort) ,@item)))))

(defun graft-feature--row (row columns item)
  "Return ROW under COLUMNS, in the widget of ITEM, as `graft--table' takes it."
  (let-alist row
    (let* ((widget (plist-get item :widget))
           (id (and (equal .kind "row") .key (list (alist-get 'id widget) .key)))
           (marked (and id (member id graft-feature--marked)))
           (first-drill (seq-some (lambda (cell) (alist-get 'drill cell)) .cells))
           (text (mapconcat (lambda (cell) (alist-get 'text cell)) .cells " · ")))
      (pcase .kind
        ("group" (lambda () (graft--line (concat " " text) 'bold item)))
        ("child" (lambda () (graft--line (concat "    ↳ " text) nil `(:url ,.url ,@item))))
        (_ (seq-map-indexed
            (lambda (cell index)
              (let* ((drill (alist-get 'drill cell))
                     (url (alist-get 'url cell))
                     (opens (or drill first-drill)))
                (list (alist-get 'text cell)
                      (delq nil (list (and marked 'graft-marked)
                                      (cdr (assoc (or (alist-get 'tone cell) .tone) graft--tone-faces))
                                      (and drill 'underline)
                                      (and (equal .kind "total") 'bold)))
                      `(:id ,(and id (cons index id)) :row-id ,id :row ,row :column ,(nth index columns)
                            :url ,(or .url url) :marked ,(and marked (zerop index))
                            :open ,(cond (opens (apply-partially #'graft-feature--drill widget opens))
                                         (url (apply-partially #'graft--browse url)))
                            ,@item))))
            .cells))))))

;;;; Controls

(defun graft-feature--controls (view)
  "Return what can be set in VIEW, each as (LABEL TEXT PROBLEM SETTER)."
  (let-alist view
    (append
     (mapcar (pcase-lambda (`(,key . ,entity))
               (let* ((key (symbol-name key))
                      (id (cdr (assoc key (cdr (assoc "page" graft-feature--shown-choices))))))
                 (list (format "Page of %s" key) (if id (format "#%d" id) "none") nil
                       (apply-partially #'graft-feature--set-page .app key entity))))
             .pages)
     (mapcar (lambda (control)
               (let-alist control
                 (list .label .text (or .sentence.text .problem)
                       (lambda ()
                         (graft-feature--choose (list "viewer" "controls" .id) (graft-feature--read-control control))))))
             .controls))))

(defun graft-feature--read-control (control)
  "Ask for a new value of CONTROL, and return it."
  (let-alist control
    (let ((options (mapcar (lambda (option)
                             (cons (alist-get 'label option) (or (alist-get 'value option) :json-false)))
                           .options))
          (label (graft--plain .label)))
      (pcase .type
        ("toggle" (if .value :json-false t))
        ("select" (graft--choose label (cons '("(any)") options) .more "(any)"))
        ("multi_select" (graft-feature--read-several label options .value .more))
        ("date_range" (let ((from (read-string (concat label ", from (YYYY-MM-DD): ") (car .value))))
                        (vector from (read-string (concat label ", to (YYYY-MM-DD): ") (cadr .value)))))
        (_ (read-string (concat label (cond ((equal .type "date") " (YYYY-MM-DD)")
                                            ((and .min .max) (format " (%s to %s)" .min .max)))
                                ": ")
                        (and .value (format "%s" .value))))))))

(defun graft-feature--read-several (label options chosen free)
  "Under LABEL, add OPTIONS to those CHOSEN or take them away, until done.
With FREE, a value that is not among the options can be typed."
  (let ((value nil))
    (while (not (eq value 'done))
      (setq value (graft--choose
                   (format "%s [%s], add or remove" label
                           (mapconcat (lambda (each) (format "%s" (or (car (rassoc each options)) each))) chosen ", "))
                   `(("(done)" . done) ("(any)" . none) ,@options) free "(done)"))
      (cond ((eq value 'none) (setq chosen nil value 'done))
            ((member value chosen) (setq chosen (remove value chosen)))
            ((not (eq value 'done)) (setq chosen (append chosen (list value))))))
    (vconcat chosen)))

(defun graft-feature--set-page (app key entity)
  "Ask for the record of ENTITY in APP whose page to show, under KEY."
  (let* ((names (and (equal key "project") (graft-feature--names app entity)))
         (answer (graft--choose (format "Page of %s (%s)" key (if names "name or number" "number"))
                                (cons '("(none)") names) t "(none)")))
    (when (stringp answer)
      (unless (string-match "\\`#?\\([0-9]+\\)\\'" answer)
        (user-error "Type the number of a %s, not %s" key answer))
      (setq answer (string-to-number (match-string 1 answer))))
    (graft-feature--choose '("page") (and answer (list (cons key answer))))))

(defun graft-feature--names (app entity)
  "Return (NAME . ID) for each record of ENTITY in APP."
  (let ((offset 0) (names nil))
    (while offset
      (let-alist (graft--call-json graft--home '("tool" "graft_data")
                                   `((app . ,app) (queries . [((from . ,entity))]) (fields . ["id" "name"]) (offset . ,offset)))
        (setq names (nconc names (mapcar (lambda (row) (cons (alist-get 'name row) (alist-get 'id row))) .rows))
              offset .next_offset)))
    names))

(defun graft-feature-set-control ()
  "Set one of the feature's controls, or choose the page that it is shown on."
  (interactive nil graft-feature-mode)
  (let ((setters (mapcar (lambda (control) (cons (car control) (nth 3 control)))
                         (graft-feature--controls (car graft--results)))))
    (funcall (cond ((cdr setters) (graft--choose "Control" setters))
                   (setters (cdar setters))
                   (t (user-error "This feature has no controls"))))))

;;;; Sorting, searching and drilling down

(defun graft-feature--widget-path (widget key)
  "Return the path of the choice KEY within WIDGET."
  (list "viewer" "widgets" (alist-get 'id widget) key))

(defun graft-feature-sort ()
  "Sort all rows of this table by the column at point, or reverse that order."
  (interactive nil graft-feature-mode)
  (let* ((item (graft--item))
         (column (or (plist-get item :column) (user-error "Move to a column first")))
         (field (or (alist-get 'sort column) (user-error "The rows cannot be sorted by this column")))
         (path (graft-feature--widget-path (plist-get item :widget) "sort"))
         (present (or (apply #'graft-feature--get path) (alist-get 'sort (plist-get item :widget)))))
    ;; The row at point may move off the page, so stay with the column's heading.
    (graft--goto (cl-loop for other being the hash-values of graft--items
                          when (eq (plist-get other :column) column) return (plist-get other :id)))
    (graft-feature--choose path (if (equal present field) (concat "-" field) field))))

(defun graft-feature-search ()
  "Narrow the table at point to the rows that have some words, among all its rows."
  (interactive nil graft-feature-mode)
  (let* ((here (plist-get (graft--item) :widget))
         (widget (or (seq-find (lambda (widget) (alist-get 'searchable widget))
                               (if here (list here (alist-get 'drill here)) (alist-get 'widgets (car graft--results))))
                     (user-error "These rows cannot be searched; try isearch")))
         (path (graft-feature--widget-path widget "search")))
    (graft-feature--choose path (read-string "Search (empty for all rows): " (apply #'graft-feature--get path)))))

(defun graft-feature--drill (widget figure)
  "List the rows behind FIGURE of WIDGET, or none if FIGURE is nil."
  (graft-feature--put (list "viewer" "widgets" (concat (alist-get 'id widget) "/drill")) nil)
  (setq graft-feature--opening (and figure (alist-get 'id widget)))
  (graft-feature--choose (graft-feature--widget-path widget "drill") figure))

(defun graft-feature--show-drill ()
  "Move to the drill-down that was awaited."
  (when graft-feature--opening
    (if (graft--goto (concat graft-feature--opening "/drill"))
        (dolist (window (get-buffer-window-list nil nil t))
          (set-window-point window (point)))
      (message "There are no rows behind that figure"))
    (setq graft-feature--opening nil)))

(defun graft-feature-close-drill ()
  "Close the rows behind a figure."
  (interactive nil graft-feature-mode)
  (let* ((item (graft--item))
         (widget (or (seq-find (lambda (widget) (alist-get 'drill widget))
                               `(,(plist-get item :parent) ,(plist-get item :widget) ,@(alist-get 'widgets (car graft--results))))
                     (user-error "No drill-down is open"))))
    (graft--goto (cl-loop for other being the hash-values of graft--items
                          when (and (eq (plist-get other :widget) widget) (plist-get other :id)) return it))
    (graft-feature--drill widget nil)))

(defun graft-feature-more-rows (&optional all)
  "Show more rows of each table.  With a prefix argument, show ALL of them."
  (interactive "P" graft-feature-mode)
  (let ((longest (cl-loop for widget in (alist-get 'widgets (car graft--results))
                          maximize (cl-loop for block in (append (alist-get 'blocks widget) (let-alist widget .drill.blocks))
                                            sum (length (alist-get 'rows block))))))
    (graft-feature--choose '("rows") (if all -1 (max 100 (* 2 (or longest 0)))))))

(defun graft-feature-reset ()
  "Forget all that was chosen, sorted, searched and marked here."
  (interactive nil graft-feature-mode)
  (setq graft-feature--choices nil graft-feature--marked nil)
  (graft--refresh))

;;;; Actions

(defun graft-feature--set-mark (marked)
  "Make the row at point MARKED or not, and move down."
  (let* ((item (graft--item))
         (id (plist-get item :row-id)))
    (unless (alist-get 'actions (plist-get item :row))
      (user-error "There is no row with an action here"))
    (setq graft-feature--marked (append (remove id graft-feature--marked) (and marked (list id))))
    (graft--redraw)
    (let ((column (current-column)))
      (forward-line)
      (move-to-column column))))

(defun graft-feature-mark ()
  "Mark the row at point for `graft-feature-act'."
  (interactive nil graft-feature-mode)
  (graft-feature--set-mark t))

(defun graft-feature-unmark ()
  "Unmark the row at point."
  (interactive nil graft-feature-mode)
  (graft-feature--set-mark nil))

(defun graft-feature-unmark-all ()
  "Unmark every row."
  (interactive nil graft-feature-mode)
  (setq graft-feature--marked nil)
  (graft--redraw))

(defun graft-feature-act ()
  "Propose an action on this table's marked rows, or else on the row at point.
That opens a review.  Nothing changes until you confirm it."
  (interactive nil graft-feature-mode)
  (let* ((item (graft--item))
         (widget (plist-get item :widget))
         (marked (seq-filter (lambda (id) (equal (car id) (alist-get 'id widget))) graft-feature--marked))
         (actions (cl-loop for action in (alist-get 'actions widget)
                           when (or marked (member (alist-get 'id action) (alist-get 'actions (plist-get item :row))))
                           collect (cons (alist-get 'label action) action)))
         (keys (mapcar #'cadr (or marked (list (plist-get item :row-id)))))
         ;; The buffer may refresh during a prompt, so take all of this first.
         (request `(("revision" . ,(alist-get 'revision (car graft--results)))
                    ("widget" . ,(alist-get 'id widget)) ("keys" . ,(vconcat keys))
                    ,@(seq-remove (lambda (choice) (equal (car choice) "rows")) graft-feature--shown-choices)))
         (action (graft--choose (if marked (format "Action on %d marked" (length keys)) "Action")
                                (or actions (user-error "There is no row with an action here"))
                                nil (and (length= actions 1) (graft--plain (caar actions)))))
         (review (graft-action--propose graft--home graft-feature--id action
                                        (cons (cons "action" (alist-get 'id action)) request))))
    (setq graft-feature--marked (seq-difference graft-feature--marked marked))
    (graft--redraw)
    (graft-review--open graft--home review)))

(provide 'graft-feature)
;;; graft-feature.el ends here
