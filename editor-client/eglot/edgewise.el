;;; edgewise.el --- Use Edgewise as Eglot's server for Python  -*- lexical-binding: t -*-

(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs
               '((python-mode python-ts-mode) . ("edgewise" "serve"))))

;;; edgewise.el ends here
