/* The library's failures as exceptions, allocation, and checks of arguments. */
#include "native.h"

#include <ctype.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

PyObject *device_error;

static PyObject *exception_for(adiag_status status)
{
    switch (status) {
    case ADIAG_ERROR_ARGUMENT:
    case ADIAG_ERROR_INPUT:
    case ADIAG_ERROR_LIMIT:
        return PyExc_ValueError;
    case ADIAG_ERROR_MEMORY:
        return PyExc_MemoryError;
    case ADIAG_ERROR_DEVICE:
        return device_error;
    default:
        return PyExc_RuntimeError;
    }
}

PyObject *with_keywords(const char *message)
{
    char text[2 * sizeof(adiag_error)], *out = text;
    bool remedy = false;
    for (const char *next = message; *next;) {
        remedy |= *next == ';';
        if ((next > message && next[-1] != ' ') || strncmp(next, "--", 2) != 0) {
            *out++ = *next++;
            continue;
        }
        for (next += 2; islower((unsigned char)*next) || *next == '-'; next++)
            *out++ = (char)(*next == '-' ? '_' : *next);
        if (remedy && *next == ' ') {
            const size_t length = strcspn(++next, " ");
            out = stpcpy(mempcpy(stpcpy(out, "=\""), next, length), "\"");
            next += length;
        }
    }
    return PyUnicode_DecodeUTF8(text, out - text, "replace");
}

bool succeeded(adiag_status status, const adiag_error *error)
{
    PyObject *message = status == ADIAG_OK ? NULL : with_keywords(error->message);
    if (message)
        PyErr_SetObject(exception_for(status), message);
    Py_XDECREF(message);
    return status == ADIAG_OK;
}

void *object_new(PyTypeObject *type)
{
    return PyType_GenericAlloc(type, 0);
}

void object_free(void *object)
{
    PyTypeObject *type = Py_TYPE((PyObject *)object);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(object);
    Py_DECREF(type);
}

void *resize_array(void *array, size_t count, size_t size)
{
    char *resized = reallocarray(array, count, size);
    const size_t before_first = -(uintptr_t)resized % HUGE_PAGE;
    if (!resized)
        PyErr_NoMemory();
    else if (count * size >= before_first + HUGE_PAGE)
        (void)madvise(resized + before_first, count * size - before_first, MADV_HUGEPAGE);
    return resized;
}

PyObject *new_doubles(size_t rows, size_t columns, double **values)
{
    if (columns && rows > PY_SSIZE_T_MAX / sizeof(double) / columns)
        return PyErr_NoMemory();
    PyObject *bytes = PyByteArray_FromStringAndSize(NULL, 0);
    if (bytes && PyByteArray_Resize(bytes, (Py_ssize_t)(rows * columns * sizeof(double))) < 0)
        Py_CLEAR(bytes);
    *values = bytes ? (double *)PyByteArray_AsString(bytes) : NULL;
    return bytes;
}

bool has_type(PyObject *object, PyTypeObject *type)
{
    if (PyObject_TypeCheck(object, type))
        return true;
    PyErr_Format(PyExc_TypeError, "expected %R, not %R", type, Py_TYPE(object));
    return false;
}
