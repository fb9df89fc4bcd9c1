package recipe;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** What Spring Boot's graceful shutdown leaves out: a warning to kept-alive connections, and its duration. */
@Component
class Drain extends HttpFilter implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Drain.class);
  private volatile Long startNanos;

  /** Runs after readiness has turned, and before Tomcat drains. */
  @EventListener(ContextClosedEvent.class)
  void start() throws InterruptedException {
    startNanos = System.nanoTime();
    log.info("shutdown started");
    // Tomcat does not wait for idle connections. First give those in use a moment to be told to close.
    Thread.sleep(1000);
  }

  @Override
  protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (startNanos != null) response.setHeader("Connection", "close");
    chain.doFilter(request, response);
  }

  /** Runs when the beans are destroyed, after Tomcat has stopped. */
  @Override
  public void close() {
    if (startNanos == null) return;
    log.atInfo().addKeyValue("duration_s", (System.nanoTime() - startNanos) / 1e9).log("shutdown complete");
  }
}
