/* What generated code calls. It includes no header, so it cannot clash with the tested program. */
void gpubench_check_count(int given, int all, int without_outputs);
void gpubench_check_guard(const void *guard, long size, const char *name);
int gpubench_has_more(const char **text);
void gpubench_check_end(const char *text);
long long gpubench_integer(const char **text, int bits);
int gpubench_bool(const char **text);
char gpubench_char(const char **text, int is_alone);
float gpubench_float(const char **text);
double gpubench_double(const char **text);
char *gpubench_word(const char **text);
long gpubench_count_words(const char *text);
void *gpubench_allocate(long count, long at_least, long size);
char *gpubench_copy(const char *text, long room);
void gpubench_print_real(double value, int is_double);
void gpubench_print_text(const char *text, long most);
void gpubench_print_bytes(const void *bytes, long count);
