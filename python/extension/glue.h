/* What every file of the extension needs: Python's header, the library's failures as exceptions,
 * allocation, and checks of arguments. A function that returns false or NULL has set an
 * exception. */
#ifndef EXTENSION_GLUE_H
#define EXTENSION_GLUE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <antidiag/antidiag.h>

extern PyObject *device_error;

/* A message of the library, with min_score for --min-score. An option after a semicolon is a
 * remedy with its value, so "; --top all" becomes top="all". */
PyObject *with_keywords(const char *message);
/* Raises the exception that suits a failure, with the library's message. */
bool succeeded(adiag_status status, const adiag_error *error);

/* A new object of this type with every field zero. */
void *object_new(PyTypeObject *type);
/* The last step of each type's dealloc. */
void object_free(void *object);

/* As reallocarray. A large array gets huge pages, since faulting it in 4 KiB at a time would cost
 * more than filling it. */
void *resize_array(void *array, size_t count, size_t size);

/* A bytearray, for numpy to wrap, whose doubles are still to be written. */
PyObject *new_doubles(size_t rows, size_t columns, double **values);

/* Checks an argument that only the package's own Python passes. */
bool has_type(PyObject *object, PyTypeObject *type);

/* Sets `choice` to the place of `word` among `names`. */
bool choose(const char *option, const char *word, const char *const *names, size_t count,
            unsigned *choice);
#define CHOOSE(option, word, names, choice) \
    choose(option, word, names, sizeof(names) / sizeof *(names), choice)

#endif
