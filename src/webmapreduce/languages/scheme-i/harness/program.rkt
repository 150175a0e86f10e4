#lang racket/base
;; Reads the student's source, and makes the top level in which it runs.

(require (only-in "line.rkt" set-line!))
(provide functional? read-program set-up-top-level! symbols-in definition-lines missing-function describe)

(define functional? (equal? (getenv "WMR_SCHEME_STYLE") "functional"))

(define (beside name)
  (define-values (folder _name _folder?) (split-path (variable-reference->module-source (#%variable-reference))))
  (build-path folder name))

(define (read-program)
  (error-print-source-location #f) ; the line is reported apart
  (call-with-input-file "program.scm"
    (lambda (in)
      (port-count-lines! in)
      (for/list ([form (in-port (lambda (in) (read-syntax 'program in)) in)]) form))))

(define (symbols-in forms)
  (define symbols (make-hasheq))
  (let walk ([datum (map syntax->datum forms)])
    (cond
      [(symbol? datum) (hash-set! symbols datum #t)]
      [(pair? datum) (walk (car datum)) (walk (cdr datum))]
      [(vector? datum) (walk (vector->list datum))]))
  symbols)

;; A table from each name that the program defines to the line on which it does.
(define (definition-lines forms)
  (for*/hasheq ([form (in-list forms)] [name (in-value (defined-name (syntax->datum form)))] #:when name)
    (values name (syntax-line form))))

(define (defined-name datum)
  (and (list? datum) (> (length datum) 2) (eq? (car datum) 'define)
       (let head ([target (cadr datum)])
         (if (pair? target) (head (car target)) (and (symbol? target) target)))))

;; Loading every library would treble the start-up time, so only the names in the source are imported.
(define (set-up-top-level! forms)
  (define symbols (symbols-in forms))
  (define (wanted? name)
    (for/or ([each (list name 'eval 'load)]) (hash-ref symbols each #f)))
  (define imports (make-hasheq))
  (for ([(name library) (in-hash (call-with-input-file (beside "libraries.rktd") read))]
        #:when (and (wanted? name) (not (eq? name 'string-tokenize))))
    (hash-update! imports library (lambda (names) (cons name names)) '()))
  (current-namespace (variable-reference->empty-namespace (#%variable-reference)))
  (namespace-require 'racket/base)
  (for ([(library names) (in-hash imports)])
    (namespace-require `(only ,library ,@names)))
  (namespace-require `(only ,(file "line.rkt") #%app #%top if))
  (namespace-require `(all-except ,(file "api.rkt") ,@(if functional? '(wmr-emit) '())))
  (for ([name (in-hash-keys (definition-lines forms))])
    (make-variable! name)))

(define (file name)
  `(file ,(path->string (beside name))))

;; Or a function would call the library's `count`, and not the student's own that is defined below it.
(define (make-variable! name)
  (when (identifier-binding (namespace-symbol->identifier name))
    (namespace-set-variable-value! name (with-handlers ([exn:fail:syntax? void]) (eval name)) #t)))

(define (missing-function role symbols)
  (define other (if (eq? role 'mapper) 'reducer 'mapper))
  (format "it has no function named \"~a\".~a" role
          (if (hash-ref symbols other #f) (format " It has \"~a\": are the two swapped?" other) "")))

;; Gives the type and message of whatever was raised. A syntax error also sets the line.
(define (describe raised)
  (define syntax-error? (or (exn:fail:read? raised) (exn:fail:syntax? raised)))
  (when (and syntax-error? (exn:srclocs? raised))
    (for/first ([place ((exn:srclocs-accessor raised) raised)]
                #:when (and (eq? (srcloc-source place) 'program) (srcloc-line place)))
      (set-line! (srcloc-line place))))
  (values (cond [syntax-error? "a syntax error"] [(exn:fail:out-of-memory? raised) "OutOfMemory"] [else "an error"])
          (if (exn? raised) (without-folder (exn-message raised)) (format "the program raised ~e" raised))))

;; Racket completes a file's name with the scratch folder, which means nothing to a student.
(define (without-folder message)
  (regexp-replace* (regexp-quote (path->string (current-directory))) message ""))
