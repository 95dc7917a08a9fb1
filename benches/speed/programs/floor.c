// The floor: only spawn a solution, talk to it over pipes and reap it. No limits, no measuring.
// Inputs are read beforehand. Prints the seconds that the loop took.
//
//   floor batch|game|pinned-game COUNT FOLDER PROGRAM...   inputs are FOLDER/seed-N.in
//   floor three COUNT GENERATOR REFERENCE SOLUTION   each is a program, or python:SCRIPT with $PYTHON
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { LARGEST = 1 << 20 };

typedef struct {
    pid_t pid;
    int input, output;
} Child;

static void require(int holds, const char *what) {
    if (!holds) fprintf(stderr, "floor: %s failed\n", what), exit(1);
}

static Child start(char **command) {
    int in[2], out[2];
    require(pipe2(in, O_CLOEXEC) == 0 && pipe2(out, O_CLOEXEC) == 0, "pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in[0], 0);
    posix_spawn_file_actions_adddup2(&actions, out[1], 1);
    Child child = {0, in[1], out[0]};
    require(posix_spawn(&child.pid, command[0], &actions, NULL, command, environ) == 0, "spawn");
    posix_spawn_file_actions_destroy(&actions);
    close(in[0]);
    close(out[1]);
    return child;
}

static void finish(Child child, char *output) {
    close(child.input);
    for (ssize_t got; (got = read(child.output, output, LARGEST / 2)) > 0;) output += got;
    *output = 0;
    close(child.output);
    int status;
    require(waitpid(child.pid, &status, 0) > 0 && status == 0, "the program");
}

// Every output here fits in a pipe, so writing first cannot deadlock.
static void batch(char **command, const char *input, char *output) {
    Child child = start(command);
    if (*input && write(child.input, input, strlen(input)) < 0) *output = 0;
    finish(child, output);
}

static uint32_t draw(uint64_t *state) {
    uint64_t old = *state;
    *state = old * 6364136223846793005u + 109;
    uint32_t bits = ((old >> 18) ^ old) >> 27, turn = old >> 59;
    return bits >> turn | bits << (-turn & 31);
}

static void game(char **command, char *board, uint64_t seed, char *output) {
    Child child = start(command);
    require(write(child.input, board, strlen(board)) > 0, "write");
    long numbers[309] = {0};
    for (int i = 0; i < 9 + numbers[0]; i++) numbers[i] = strtol(board, &board, 10);
    uint64_t state = 109 + seed;
    draw(&state);
    for (long square = numbers[7]; square != numbers[8];) {
        uint32_t value;
        while ((value = draw(&state)) < 4) {}
        char face[2] = {'1' + value % 6, '\n'};
        require(write(child.input, face, 2) == 2, "write");
        ssize_t length = 0;
        do {
            ssize_t got = read(child.output, output + length, 16);
            require(got > 0, "read");
            length += got;
        } while (output[length - 1] != '\n');
        if (*output == '0') continue;
        square += (*output == '-' ? -1 : 1) * numbers[1 + value % 6];
        square += numbers[8 + square];
    }
    finish(child, output);
}

static char *load(const char *folder, int seed) {
    static char content[LARGEST], path[4096];
    snprintf(path, sizeof path, "%s/seed-%d.in", folder, seed);
    FILE *file = fopen(path, "r");
    require(file != NULL, path);
    content[fread(content, 1, LARGEST - 1, file)] = 0;
    fclose(file);
    return strdup(content);
}

static void batch_of(char *program, char *argument, const char *input, char *output) {
    if (strncmp(program, "python:", 7)) batch((char *[]){program, argument, NULL}, input, output);
    else batch((char *[]){getenv("PYTHON"), program + 7, argument, NULL}, input, output);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    static char input[LARGEST], answer[LARGEST], output[LARGEST], seed_text[16];
    require(argc >= 5, "reading the arguments");
    signal(SIGPIPE, SIG_IGN);
    int count = atoi(argv[2]), is_three = !strcmp(argv[1], "three"), is_batch = !strcmp(argv[1], "batch");
    char **inputs = calloc(count + 1, sizeof *inputs);
    for (int seed = 1; seed <= count && !is_three; seed++) inputs[seed] = load(argv[3], seed);
    if (!strcmp(argv[1], "pinned-game")) {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(sched_getcpu(), &one);
        require(sched_setaffinity(0, sizeof one, &one) == 0, "pinning");
    }
    double began = now();
    for (int seed = 1; seed <= count; seed++) {
        if (is_three) {
            sprintf(seed_text, "%d", seed);
            batch_of(argv[3], seed_text, "", input);
            batch_of(argv[4], NULL, input, answer);
            batch(argv + 5, input, output);
        } else if (is_batch) {
            batch(argv + 4, inputs[seed], output);
        } else {
            game(argv + 4, inputs[seed], seed, output);
        }
    }
    printf("%f\n", now() - began);
    return 0;
}
