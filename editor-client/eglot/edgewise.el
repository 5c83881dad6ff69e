;;; edgewise.el --- Use Edgewise as Eglot's server  -*- lexical-binding: t -*-

;; Eglot runs one server for a buffer, so Edgewise takes the place of the usual one.

(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs
               '(((python-mode :language-id "python")
                  (python-ts-mode :language-id "python")
                  (js-mode :language-id "javascript")
                  (js-ts-mode :language-id "javascript")
                  (typescript-mode :language-id "typescript")
                  (typescript-ts-mode :language-id "typescript")
                  (tsx-ts-mode :language-id "typescriptreact"))
                 . ("edgewise" "serve"))))

;;; edgewise.el ends here
