#include <omp.h>
#include <stdio.h>

#define THREADS 3

int main(void) {
  long long sum = 0;
  int numbers = 0, i;
  omp_lock_t lock;
  omp_init_lock(&lock);
#pragma omp parallel num_threads(THREADS)
  {
    omp_set_lock(&lock);
    numbers |= 1 << omp_get_thread_num();
    omp_unset_lock(&lock);
#pragma omp for reduction(+ : sum) schedule(dynamic, 7)
    for (i = 0; i < 100000; ++i) sum += (long long)i * i;
  }
  printf("%d %lld\n", numbers, sum);
  return 0;
}
