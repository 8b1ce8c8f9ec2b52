/* A database: targets that are checked and encoded once for many searches, and kept on the GPU if
 * they fit its budget. */
#ifndef ANTIDIAG_DATABASE_H
#define ANTIDIAG_DATABASE_H

#include <antidiag/align.h>

/* To use or free one is to use its context. Free it before the context and the scoring. */
typedef struct adiag_database adiag_database;

/* Copies the letters. With their codes they take two bytes each, outside the memory budget. */
ADIAG_CHECKED adiag_status adiag_database_create(adiag_context *context,
                                                 const adiag_scoring *scoring,
                                                 const adiag_sequence *targets, size_t count,
                                                 adiag_database **database, adiag_error *error);
/* The rows that adiag_search gives for these queries and the database's targets. */
ADIAG_CHECKED adiag_status adiag_database_search(adiag_database *database,
                                                 const adiag_sequence *queries, size_t count,
                                                 const adiag_align_options *options,
                                                 adiag_results **results, adiag_error *error);
ADIAG_API void adiag_database_free(adiag_database *database);

#endif
