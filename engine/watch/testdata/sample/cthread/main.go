// Cthread leaves all its work to a thread of C.
package main

/*
#include <pthread.h>
#include <unistd.h>

static void *work(void *unused) { for (;;) pause(); }
static void start(void) { pthread_t thread; pthread_create(&thread, 0, work, 0); }
*/
import "C"

func main() {
	C.start()
	select {}
}
