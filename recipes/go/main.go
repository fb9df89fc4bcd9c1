// A net/http and chi service that shuts down without failing a request.
package main

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/go-chi/chi/v5"
)

func main() {
	log := slog.New(slog.NewJSONHandler(os.Stdout, nil))
	stopping, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer stop()

	server := &http.Server{Addr: ":8080", Handler: routes(stopping), ReadHeaderTimeout: 10 * time.Second}
	go func() {
		if err := server.ListenAndServe(); !errors.Is(err, http.ErrServerClosed) {
			log.Error("cannot serve", "error", err)
			os.Exit(1)
		}
	}()

	<-stopping.Done()
	start := time.Now()
	log.Info("shutdown started")
	// Shutdown drops idle connections at once. First give those in use a moment to be told to close.
	time.Sleep(time.Second)

	// Not derived from stopping, which is already cancelled and would end the drain at once.
	deadline, cancel := context.WithTimeout(context.Background(), 25*time.Second)
	defer cancel()
	if err := server.Shutdown(deadline); err != nil {
		log.Warn("requests were cut", "error", err)
	}
	// Close the database pool here, last.
	log.Info("shutdown complete", "duration_s", time.Since(start).Seconds())
}

func routes(stopping context.Context) http.Handler {
	router := chi.NewRouter()
	router.Use(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if stopping.Err() != nil {
				w.Header().Set("Connection", "close")
			}
			next.ServeHTTP(w, r)
		})
	})
	router.Get("/", func(w http.ResponseWriter, _ *http.Request) { w.Write([]byte("hello\n")) })
	router.Get("/health/live", func(http.ResponseWriter, *http.Request) {})
	router.Get("/health/ready", func(w http.ResponseWriter, _ *http.Request) {
		if stopping.Err() != nil {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	return router
}
