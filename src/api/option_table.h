/* Every option that decides a result: its name, its help, its values and its place in a request. */
#ifndef API_OPTION_TABLE_H
#define API_OPTION_TABLE_H

#include <antidiag/request.h>

/* The name of the first limit that a filter sets, or NULL. */
const char *limit_in_use(const adiag_filter *filter);
/* The same for those in percent, which are read off the columns, above 0 and below `under`. */
const char *percent_in_use(const adiag_filter *filter, double under, double *value);

#endif
