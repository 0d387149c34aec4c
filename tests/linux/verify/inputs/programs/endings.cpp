// Does what its first argument says. It builds for Linux too, which shows how that should end.
#include <cassert>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <thread>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <process.h>
#endif

static volatile std::sig_atomic_t is_interrupted;

static void write_through(int* volatile pointer) {
  *pointer = 1;  // The fault.
}

static int recurse(volatile int depth) { return depth < 0 ? 0 : recurse(depth + 1) + depth; }

static void wait_for_a_signal() {
  std::puts("waiting");
  std::fflush(stdout);
  for (int i = 0; i < 6000 && !is_interrupted; ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

int main(int count, char** words) {
  const std::string task = words[1];
#ifdef _WIN32
  for (int stream = 0; stream < 3 && task == "copy"; ++stream) _setmode(stream, _O_BINARY);
#endif
  volatile int zero = 0;
  if (task == "exit") return std::atoi(words[2]);
  if (task == "_Exit") std::_Exit(0);
  if (task == "null") write_through(nullptr);
  if (task == "thread") std::thread(write_through, nullptr).join();
  if (task == "divide") return count / zero;
  if (task == "recurse") return recurse(0);
  if (task == "throw") throw std::out_of_range("no such thing");
  if (task == "assert") assert(count == 0);
  if (task == "arguments") {
    for (int i = 2; i < count; ++i) std::printf("[%s]", words[i]);
  }
  if (task == "copy") {
    std::fputs("first\n", stderr);
    for (int byte; (byte = std::getchar()) != EOF;) std::putchar(byte);
  }
  while (task == "yes") std::puts("y");
  if (task == "handle") std::signal(SIGINT, [](int) { is_interrupted = 1; });
#ifdef _WIN32
  if (task == "orphan" || task == "parent")
    _spawnl(_P_NOWAIT, words[0], "x", "wait", words[2], nullptr);
#endif
  if (task == "wait" || task == "handle" || task == "parent") wait_for_a_signal();
  return is_interrupted ? 9 : 0;
}
