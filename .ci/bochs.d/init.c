// The guest's only process: runs /test, prints its exit code and switches Bochs off.
// The kernel passes on the arguments and variables of its own command line.
#include <stdio.h>
#include <sys/io.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

int main(int count, char **arguments) {
  if (fork() == 0) {
    execv("/test", arguments);
    _exit(127);
  }
  int status;
  wait(&status);
  printf("\nguest exit code %d\n", WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
  fflush(stdout);
  tcdrain(STDOUT_FILENO);
  iopl(3);
  for (const char *letter = "Shutdown"; *letter; letter++) outb(*letter, 0x8900);
}
