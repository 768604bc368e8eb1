/* A priority scheduler, driven by commands on standard input:
 *
 *   new ID PRIORITY WORK   a job arrives that needs WORK time slices
 *   tick SLICES            time passes; jobs of the highest priority take turns
 *   block                  the running job waits for input
 *   wake ID                that job is ready again
 *   raise ID               it moves up one priority
 *   kill ID                it is removed
 *
 * Prints ID@TIME as each job finishes, and at the end how many are left. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PRIORITIES 4

struct job {
    struct job *next;
    unsigned id;
    int priority, work;
};

struct queue {
    struct job *first, *last;
};

static struct queue ready[PRIORITIES], blocked;
static int now;

static void append(struct queue *queue, struct job *job) {
    job->next = NULL;
    if (queue->last)
        queue->last->next = job;
    else
        queue->first = job;
    queue->last = job;
}

static struct job *take(struct queue *queue, unsigned id) {
    struct job *before = NULL, *job = queue->first;
    for (; job && job->id != id; job = job->next)
        before = job;
    if (!job)
        return NULL;
    if (before)
        before->next = job->next;
    else
        queue->first = job->next;
    if (queue->last == job)
        queue->last = before;
    return job;
}

static struct job *take_ready(unsigned id) {
    struct job *job = NULL;
    for (int priority = 0; priority < PRIORITIES && !job; priority++)
        job = take(&ready[priority], id);
    return job;
}

static struct job *take_running(void) {
    for (int priority = PRIORITIES - 1; priority >= 0; priority--)
        if (ready[priority].first)
            return take(&ready[priority], ready[priority].first->id);
    return NULL;
}

static void admit(unsigned id, int priority, int work) {
    if (priority < 0 || priority >= PRIORITIES) {
        printf("bad priority %d\n", priority);
        return;
    }
    struct job *job = malloc(sizeof *job);
    if (!job)
        exit(3);
    *job = (struct job){.id = id, .priority = priority, .work = work};
    append(&ready[priority], job);
}

static void run_slice(void) {
    struct job *job = take_running();
    now++;
    if (!job)
        return;
    if (--job->work > 0) {
        append(&ready[job->priority], job);
    } else {
        printf("%u@%d ", job->id, now);
        free(job);
    }
}

/* Returns whether the command was understood. */
static int obey(const char *command) {
    struct job *job;
    unsigned number;
    int priority, work;
    if (strcmp(command, "block") == 0) {
        if ((job = take_running()))
            append(&blocked, job);
    } else if (scanf("%u", &number) != 1) {
        return 0;
    } else if (strcmp(command, "new") == 0 && scanf("%d %d", &priority, &work) == 2) {
        admit(number, priority, work);
    } else if (strcmp(command, "tick") == 0) {
        while (number--)
            run_slice();
    } else if (strcmp(command, "wake") == 0) {
        if ((job = take(&blocked, number)))
            append(&ready[job->priority], job);
    } else if (strcmp(command, "raise") == 0) {
        if ((job = take_ready(number))) {
            job->priority += job->priority < PRIORITIES - 1;
            append(&ready[job->priority], job);
        }
    } else if (strcmp(command, "kill") == 0) {
        job = take_ready(number);
        free(job ? job : take(&blocked, number));
    } else {
        return 0;
    }
    return 1;
}

static int discard(struct queue *queue) {
    int count = 0;
    for (; queue->first; count++)
        free(take(queue, queue->first->id));
    return count;
}

int main(void) {
    char command[16];
    int understood = 1;
    while (understood && scanf("%15s", command) == 1)
        understood = obey(command);

    int left = discard(&blocked);
    for (int priority = 0; priority < PRIORITIES; priority++)
        left += discard(&ready[priority]);
    printf("left %d\n", left);
    return understood ? 0 : 1;
}
