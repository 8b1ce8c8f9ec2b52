/* antidiag._native, the C half of the Python package, which _native.pyi describes. It uses the
 * library's public API and Python's stable ABI. */
#include "native.h"

#include <pthread.h>

PyTypeObject *results_type;
static PyObject *device_error;

PyObject *import_from(const char *module, const char *name)
{
    PyObject *imported = PyImport_ImportModule(module);
    PyObject *found = imported ? PyObject_GetAttrString(imported, name) : NULL;
    Py_XDECREF(imported);
    return found;
}

bool succeeded(adiag_status status, const adiag_error *error)
{
    if (status == ADIAG_OK)
        return true;
    PyObject *kind = status <= ADIAG_ERROR_LIMIT    ? PyExc_ValueError
                     : status == ADIAG_ERROR_MEMORY ? PyExc_MemoryError
                     : status == ADIAG_ERROR_DEVICE ? device_error
                                                    : PyExc_RuntimeError;
    PyObject *reword = import_from("antidiag._settings", "with_keywords");
    PyObject *message = reword ? PyObject_CallFunction(reword, "y", error->message) : NULL;
    if (message)
        PyErr_SetObject(kind, message);
    Py_XDECREF(message);
    Py_XDECREF(reword);
    return false;
}

bool warn(const char *message)
{
    PyObject *function = import_from("antidiag._settings", "warn");
    PyObject *returned = function ? PyObject_CallFunction(function, "y", message) : NULL;
    Py_XDECREF(returned);
    Py_XDECREF(function);
    return returned != NULL;
}

void *new_array(size_t count, size_t size)
{
    void *array = allocate(count, size, NULL);
    return array ? array : PyErr_NoMemory();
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

void object_free(void *object)
{
    PyTypeObject *type = Py_TYPE((PyObject *)object);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(object);
    Py_DECREF(type);
}

static PyObject *list_gpus(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    int count = 0;
    adiag_error error;
    PyObject *names = succeeded(adiag_gpu_count(&count, &error), &error) ? PyList_New(count) : NULL;
    for (int index = 0; names && index < count; index++) {
        adiag_gpu gpu = ADIAG_GPU_INIT;
        PyObject *name = succeeded(adiag_gpu_describe(index, &gpu, &error), &error)
                             ? PyUnicode_FromString(gpu.name)
                             : NULL;
        if (!name || PyList_SetItem(names, index, name) < 0)
            Py_CLEAR(names);
    }
    return names;
}

static PyObject *option_at(PyObject *module, PyObject *index)
{
    (void)module;
    const adiag_option *option = adiag_option_at(PyLong_AsSize_t(index));
    if (!option)
        Py_RETURN_NONE;
    return Py_BuildValue("siii", option->name, !option->value, option->traits & ADIAG_OPTION_SCORES,
                         option->traits & (ADIAG_OPTION_FILTERS | ADIAG_OPTION_HITS));
}

static PyObject *marks_circle(PyObject *module, PyObject *description)
{
    (void)module;
    adiag_sequence text;
    if (!borrow_letters(description, &text))
        return NULL;
    return PyBool_FromLong(says_circular(text.letters, text.letters + text.length));
}

static PyMethodDef functions[] = {
    {"call", (PyCFunction)(void (*)(void))make_call, METH_FASTCALL, NULL},
    {"figure_column", figure_column, METH_VARARGS, NULL},
    {"summarize", summarize, METH_O, NULL},
    {"restore_alignment", restore_alignment, METH_VARARGS, NULL},
    {"option_at", option_at, METH_O, NULL},
    {"says_circular", marks_circle, METH_O, NULL},
    {"gpus", list_gpus, METH_NOARGS,
     "gpus()\n--\n\nThe names of the GPUs. Raises DeviceError, with the cause, if there is none."},
    {0}};

static PyTypeObject *add_type(PyObject *module, PyType_Spec *spec)
{
    PyTypeObject *type = (PyTypeObject *)PyType_FromSpec(spec);
    return type && PyModule_AddType(module, type) == 0 ? type : NULL;
}

static bool fill_module(PyObject *module)
{
    list_alignment_attributes();
    device_error = PyErr_NewExceptionWithDoc(
        "antidiag.DeviceError", "There is no usable GPU, or it failed.", PyExc_RuntimeError, NULL);
    return PyModule_AddObjectRef(module, "DeviceError", device_error) == 0 &&
           PyModule_AddStringConstant(module, "version", adiag_version()) == 0 &&
           add_type(module, &sequences_spec) && add_type(module, &context_spec) &&
           add_type(module, &alignment_spec) && (results_type = add_type(module, &results_spec)) &&
           add_type(module, &settings_spec) &&
           (pthread_atfork(NULL, NULL, count_fork) == 0 || PyErr_NoMemory());
}

PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "antidiag._native",
                                     .m_size = -1, .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    if (module && !fill_module(module))
        Py_CLEAR(module);
    return module;
}
