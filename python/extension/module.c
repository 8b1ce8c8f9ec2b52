/* antidiag._native, the C half of the Python package: its functions and types. It uses only the
 * library's public API and Python's stable ABI. */
#include "native.h"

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
        return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
    return Py_BuildValue("szi", option->name, option->value, option->traits);
}

static PyMethodDef functions[] = {
    {"align_pair", (PyCFunction)(void (*)(void))align_pair, METH_FASTCALL, NULL},
    {"dump_pair", dump_pair, METH_VARARGS, NULL},
    {"align_lists", align_lists, METH_VARARGS, NULL},
    {"score_lists", score_lists, METH_VARARGS, NULL},
    {"new_database", new_database, METH_VARARGS, NULL},
    {"place_lists", place_lists, METH_VARARGS, NULL},
    {"figure_column", figure_column, METH_VARARGS, NULL},
    {"summarize", summarize, METH_O, NULL},
    {"restore_alignment", restore_alignment, METH_VARARGS, NULL},
    {"option_at", option_at, METH_O, NULL},
    {"gpus", list_gpus, METH_NOARGS,
     "gpus()\n--\n\nThe names of the GPUs. Raises DeviceError, with the cause, if there is none."},
    {0}};

static bool add_type(PyObject *module, PyType_Spec *spec, PyTypeObject **type)
{
    *type = (PyTypeObject *)PyType_FromSpec(spec);
    return *type && PyModule_AddType(module, *type) == 0;
}

static bool fill_module(PyObject *module)
{
    list_alignment_attributes();
    device_error = PyErr_NewExceptionWithDoc(
        "antidiag.DeviceError", "There is no usable GPU, or it failed.", PyExc_RuntimeError, NULL);
    return PyModule_AddObjectRef(module, "DeviceError", device_error) == 0 &&
           PyModule_AddStringConstant(module, "version", adiag_version()) == 0 &&
           add_type(module, &sequences_spec, &sequences_type) &&
           add_type(module, &settings_spec, &settings_type) &&
           add_type(module, &context_spec, &context_type) &&
           add_type(module, &alignment_spec, &alignment_type) &&
           add_type(module, &results_spec, &results_type) && start_counting_forks();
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
