/* What a program calls once its ParTeCL results are marked. */
void gpubench_begin(int argc, char **argv, int results);
const char *gpubench_argument(long index);
long gpubench_size_argument(long index);
long gpubench_size_result(int result);
void gpubench_restart(int result);
void gpubench_keep_integer(int result, long long value);
void gpubench_keep_unsigned(int result, unsigned long long value);
void gpubench_keep_real(int result, double value, int is_double);
int gpubench_keep_char(int result, int value, ...);
void gpubench_keep_text(int result, const char *text);
void gpubench_keep_globals(void);
int gpubench_mute(int unused, ...);
