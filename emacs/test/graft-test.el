;;; graft-test.el --- Tests of graft.el against the real program  -*- lexical-binding: t; -*-

;;; Commentary:

;; `go test ./cmd/graft -run Emacs' runs these, with graft on the PATH.
;; They share one home of sample data, in a temporary folder.

;;; Code:

(require 'ert)
(require 'graft)

;; Replacing a built-in function would otherwise run the native compiler, which takes seconds.
(setq comp-enable-subr-trampolines nil
      native-comp-enable-subr-trampolines nil)

(defvar graft-test--folder (make-temp-file "graft-test" t))
(add-hook 'kill-emacs-hook (lambda () (delete-directory graft-test--folder t)))

(setq graft-homes `(("one" :directory ,(expand-file-name "one" graft-test--folder) :arguments ("--sample"))
                    ("two" :directory ,(expand-file-name "two" graft-test--folder) :arguments ("--sample=20"))))
(graft--call "one" '("features" "add" "release-room"))
(graft--call "one" '("review" "wait" "0"))

(defconst graft-test--hostile "%s %n #(\"x\" 0 1 (face bold)) \\[kill-emacs] <b>&\e[31m\u202e $(id) Password:")

(defun graft-test--wait (condition)
  "Wait until CONDITION holds."
  (with-timeout (120 (ert-fail (list "Still waiting" condition (buffer-string))))
    (while (not (funcall condition)) (accept-process-output nil 0.01))))

(defun graft-test--settle ()
  "Wait for the selected buffer's refresh, and make that buffer current."
  (set-buffer (window-buffer))
  (graft-test--wait (lambda () (not graft--processes))))

(defun graft-test--press (key &rest answers)
  "Run the command of KEY, giving ANSWERS to its prompts, and wait."
  (cl-letf* ((answer (lambda (&rest _) (or (pop answers) (ert-fail "One prompt too many"))))
             ((symbol-function 'completing-read) answer)
             ((symbol-function 'read-string) answer)
             ((symbol-function 'read-from-minibuffer) answer))
    (call-interactively (key-binding (kbd key))))
  (should-not answers)
  (graft-test--settle))

(defun graft-test--find (&rest texts)
  "Move to the last of TEXTS, each found after the one before."
  (goto-char (point-min))
  (let ((case-fold-search nil))
    (dolist (text texts)
      (unless (search-forward text nil t) (ert-fail (list "Missing" text (buffer-string))))))
  (goto-char (match-beginning 0)))

(defun graft-test--has (text)
  "Return whether the buffer has TEXT."
  (string-search text (buffer-string)))

(defun graft-test--column (heading column)
  "Return the whole texts in COLUMN of the table after HEADING."
  (save-excursion
    (graft-test--find heading column)
    (let ((wanted (plist-get (graft--item) :column)))
      (cl-loop for item being the hash-values of graft--items
               when (and (plist-get item :row-id) (eq (plist-get item :column) wanted))
               collect (plist-get item :text)))))

(defun graft-test--tool (name arguments)
  "Call the agent's tool NAME with ARGUMENTS."
  (graft--call-json "one" (list "tool" name) arguments))

(defun graft-test--propose (&rest titles)
  "Have the agent propose TITLES for the first tasks, and return the review's id."
  (alist-get 'review_id
             (graft-test--tool "graft_propose"
                               `((changes . ,(vconcat (seq-map-indexed
                                                       (lambda (title index) `((action . "set_title") (task . ,(1+ index)) (title . ,title)))
                                                       titles)))))))

(defun graft-test--states (id)
  "Return the state of each change in review ID."
  (mapcar (lambda (item) (alist-get 'state item))
          (alist-get 'items (graft--call-json "one" (list "review" "show" id "--json")))))

(defun graft-test--ask-to-confirm ()
  "Press c as a person would, and wait for the question."
  (let ((noninteractive nil)) (call-interactively (key-binding "c")))
  (graft-test--wait (lambda () (graft-test--has "[y/N] ")))
  (goto-char (point-max)))

(defun graft-test--answer (text)
  "Type TEXT and RET, and wait for the review's buffer."
  (let ((asking (current-buffer)))
    (insert text)
    (let ((noninteractive nil)) (comint-send-input))
    (graft-test--wait (lambda () (not (buffer-live-p asking))))
    (graft-test--settle)))

(defmacro graft-test--in (opening &rest body)
  "Run BODY in the buffer that OPENING shows, and then kill Graft's buffers."
  (declare (indent 1))
  `(cl-letf (((symbol-function 'graft--width) (lambda () 400)))
     (unwind-protect (progn ,opening (graft-test--settle) ,@body)
       (dolist (buffer (buffer-list))
         (when (string-prefix-p "*graft" (buffer-name buffer))
           (let ((kill-buffer-query-functions nil)) (kill-buffer buffer)))))))

(ert-deftest graft-homes-are-apart ()
  (let ((process-environment (cons "GRAFT_KANBOARD_USER=other" process-environment)))
    (should-not (member "GRAFT_KANBOARD_USER=other" (graft--environment "one")))
    (should (member "GRAFT_KANBOARD_USER=other" (graft--environment nil))))
  (graft-test--in (graft)
    (graft-test--find "Open reviews" "Inbox" "Features" "Release room")
    (graft-test--press "H" "two")
    (should (graft-test--has "Features (0)"))
    (graft-test--press "q")
    (graft-test--find "Release room")
    (graft-test--press "RET")
    (should (equal (buffer-name) "*graft[one] feature release-room*"))))

(ert-deftest graft-sorts-all-rows-and-says-what-is-cut ()
  (graft-test--in (graft-feature "release-room")
    (let ((days (mapcar #'string-to-number (graft-test--column "Overdue tasks" "Days late")))
          (counts (mapcar #'string-to-number (graft-test--column "Overdue by owner" "Tasks"))))
      (graft-feature--put '("rows") 2)
      (graft-test--find "Overdue tasks" "Days late ▼")
      (graft-test--press "S")
      (graft-test--find "Overdue by owner" "Tasks")
      (graft-test--press "RET")
      (should (graft-test--has (format "Rows 1 to 2 of %d." (length days))))
      (should (equal (mapcar #'string-to-number (graft-test--column "Overdue tasks" "Days late ▲")) (seq-take (sort days #'<) 2)))
      (should (equal (mapcar #'string-to-number (graft-test--column "Overdue by owner" "Tasks ▲")) (seq-take (sort counts #'<) 2)))
      (graft-test--press "+")
      (should-not (graft-test--has "Rows 1 to")))))

(ert-deftest graft-controls-search-drill-and-links ()
  (graft-test--in (graft-feature "release-room")
    (graft-test--find "Project: ")
    (graft-test--press "RET" "Mobile App")
    (should (equal (delete-dups (graft-test--column "Overdue tasks" "Project")) '("Mobile App")))
    (let ((count (string-to-number (car (graft-test--column "Project: " "Open")))))
      (graft-test--find "Unassigned" (number-to-string count))
      (graft-test--press "RET")
      (should (looking-at "Rows behind Open"))
      (should (length= (graft-test--column "Rows behind" "Title") (min count 25))))
    (graft-test--press "^")
    (should-not (graft-test--has "Rows behind"))
    (let* ((title (car (graft-test--column "Overdue tasks" "Title")))
           (opened nil)
           (browse-url-browser-function (lambda (url &rest _) (setq opened url))))
      (graft-test--find "Overdue tasks")
      (graft-test--press "/" title)
      (should (equal (graft-test--column "Overdue tasks" "Title") (list title)))
      (graft-test--find "Days late" "Mobile App")
      (graft-test--press "o")
      (should (string-match-p "task_id=[0-9]+\\'" opened))
      (should-error (graft--browse "file:///etc/passwd") :type 'user-error))))

(ert-deftest graft-sets-every-type-of-control-and-drills-a-pivot ()
  (graft-test--tool
   "graft_publish"
   '((spec (version . 1) (title . "Controls") (app . "kanboard")
           (controls . [((id . "several") (type . "multi_select") (label . "Several") (from . "projects"))
                        ((id . "toggle") (type . "toggle") (label . "Toggle"))
                        ((id . "words") (type . "text") (label . "Words"))
                        ((id . "number") (type . "number") (label . "Number") (max . 9))
                        ((id . "slider") (type . "slider") (label . "Slider") (min . 0) (max . 9))
                        ((id . "day") (type . "date") (label . "Day"))
                        ((id . "range") (type . "date_range") (label . "Range"))])
           (queries . [((id . "some") (from . "open_tasks") (where . "selected(controls.several, project)"))])
           (widgets . [((id . "grid") (type . "pivot") (query . "some") (row . "project") (column . "stage"))]))))
  (graft-test--in (graft-feature "controls")
    (graft-test--press "c" "Several" "Mobile App" "Infrastructure" "Customer Success" "Infrastructure" "(done)")
    (graft-test--press "c" "Toggle")
    (graft-test--press "c" "Words" "a, \"b\" é")
    (graft-test--press "c" "Number" "10")
    (graft-test--press "c" "Slider" "4")
    (graft-test--press "c" "Day" "2027-02-03")
    (graft-test--press "c" "Range" "2027-02-03" "")
    (graft-test--find "Several: Mobile App, Customer Success\n" "Toggle: yes" "Words: a, \"b\" é" "at most 9" "Slider: 4"
                      "Day: 2027-02-03" "Range: 2027-02-03 to any")
    (dolist (line '("Mobile App" "Total"))
      (graft-test--find "Backlog" "\n" line)
      (graft-test--press "TAB")
      (let ((count (string-to-number (plist-get (graft--item) :text))))
        (graft-test--press "RET")
        (should (> count 0))
        (should (length= (graft-test--column "Rows behind" "Title") count))))))

(ert-deftest graft-refresh-does-not-block-and-keeps-the-place ()
  (graft-test--in (graft-feature "release-room")
    (graft-test--find "Days late" "#")
    (let ((shown (buffer-string)) (place (point)))
      (revert-buffer)
      (revert-buffer)
      (should graft--processes)
      (should (equal (buffer-string) shown))
      (should (string-match-p "Read .* ago.*Refreshing" (graft--header)))
      (graft-test--settle)
      (should-not graft--failure)
      (should (= (point) place)))
    (let ((row (plist-get (graft--item) :id))
          (graft-program "no-such-graft"))
      (graft-test--press "c" "Mobile App")
      (should (equal (plist-get (graft--item) :id) row))
      (graft-test--find "Could not refresh, so this may be old" "no-such-graft" "Project: any")
      (should-not graft-feature--choices)))
  (graft-test--in (graft-feature "nothing-here")
    (graft-test--find "Could not read this" "nothing-here")))

(ert-deftest graft-proposes-marked-rows-and-confirms-only-what-is-typed ()
  (graft-test--in (graft-feature "release-room")
    (graft-test--press "c" "Website Relaunch")
    (graft-test--find "Days late" "#")
    (graft-test--press "m")
    (graft-test--press "m")
    (graft-test--press "a" "Set due date" "2001-02-03")
    (graft-test--find "pending" "1. " "@ Due" "\n- " "\n+ " "2001-02-03" "2. ")
    (let ((id graft-review--id))
      (graft-test--press "d")
      (should-error (graft-review-confirm) :type 'user-error)
      (let ((noninteractive nil) (executing-kbd-macro t))
        (should-error (graft-review-confirm) :type 'user-error))
      (graft-test--ask-to-confirm)
      (graft-test--answer "")
      (should (equal (graft-test--states id) '("pending" "pending")))
      (graft-test--ask-to-confirm)
      (should (graft-test--has "Leaving out [2]. Apply 1 of 2?"))
      (should-error (graft-confirm--send (get-buffer-process (current-buffer)) "y") :type 'user-error)
      (graft-test--answer "y")
      (should (equal (graft-test--states id) '("applied" "rejected")))
      (graft-test--press "U")
      (graft-test--find (concat "Undoes review " id))
      (graft-test--press "r" "--no thanks")
      (graft-test--find "rejected" "--no thanks"))))

(ert-deftest graft-offers-the-apps-choices-and-alters-a-value ()
  (graft-test--in (graft-feature "release-room")
    (graft-test--find "Days late" "Zoë")
    (graft-test--press "a" "Reassign" "(none)")
    (graft-test--find "@ Owner" "- Zoë" "+ ")
    (graft-test--press "e" "dana")
    (graft-test--find "Replaces review" "+ Dana")
    (graft-test--press "r" "")))

(ert-deftest graft-app-text-stays-text ()
  (let ((shown (graft--plain graft-test--hostile))
        (properties '(face mouse-face graft-item graft-section display)))
    (should (string-suffix-p "<b>&\\u001b[31m\\u202e $(id) Password:" shown))
    (should-not (text-properties-at 0 (graft--plain (propertize "x" 'display "y"))))
    (graft-test--tool "graft_publish"
                      `((spec (version . 1) (app . "kanboard") (title . "Odd") (description . ,graft-test--hostile)
                              (widgets . [((id . "rows") (type . "table") (query . "tasks") (title . ,graft-test--hostile))]))))
    (dolist (opening (list #'graft (lambda () (graft-feature "odd"))))
      (graft-test--in (funcall opening)
        (graft-test--find shown)
        (dolist (run (object-intervals (buffer-string)))
          (should-not (cl-loop for (name _) on (nth 2 run) by #'cddr unless (memq name properties) collect name))))))
  (graft-test--in (graft-review--open "one" (graft-test--propose "%s \u200b Password:"))
    (graft-test--find "+ \"%s ⟨U+200B⟩ Password:\"")
    (graft-test--press "r" "")))

(ert-deftest graft-announces-each-notice-once-and-opens-it ()
  (graft--call "one" '("inbox" "seen" "--all"))
  (let* ((id (graft-test--propose "Announced"))
         (graft-homes (list (car graft-homes)))
         (graft-notifications-mode t)
         (sent nil)
         (look (lambda () (graft-inbox--look) (graft-test--wait (lambda () (not graft-inbox--busy))))))
    (skip-unless (featurep 'dbusbind))
    (cl-letf (((symbol-function 'notifications-notify) (lambda (&rest fields) (push fields sent)))
              ((symbol-function 'select-frame-set-input-focus) #'ignore))
      (graft-inbox--announce "one" '((quiet_until . "later") (notices ((id . 99)))))
      (funcall look)
      (funcall look)
      (should (length= sent 1))
      (graft-test--in (funcall (plist-get (car sent) :on-action) 1 "default")
        (should (equal graft-review--id id))
        (graft-test--wait (lambda () (zerop (alist-get 'unseen (graft--call-json "one" '("inbox" "--json"))))))
        (graft-test--press "r" ""))
      (graft-inbox--notify "one" "<a href=\"x\">" "&%s" #'ignore)
      (should (equal (plist-get (car sent) :body) "&lt;a href=&quot;x&quot;&gt;: &amp;%s")))))

(ert-deftest graft-asks-hermes-with-no-shell ()
  (let ((graft-hermes-command '("printf" "[%s]")))
    (graft-test--in (graft-ask "-z $(id) 'x'")
      (set-buffer "*graft[one] Hermes*")
      (graft-test--wait (lambda () (graft-test--has "[--query=-z $(id) 'x']"))))))

;;; graft-test.el ends here
