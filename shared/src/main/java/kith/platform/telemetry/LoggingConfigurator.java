package kith.platform.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;

/**
 * Configures Logback to write JSON lines to standard output. Logback finds this class through {@code ServiceLoader},
 * which avoids loading an XML parser during a cold start. The appender is synchronous, because Lambda suspends
 * background threads between invocations.
 */
public final class LoggingConfigurator extends ContextAwareBase implements Configurator {
    static final String APPLICATION_LOGGER_NAME = "kith";

    @Override
    public ExecutionStatus configure(LoggerContext loggerContext) {
        var layout = new JsonLogLayout();
        layout.setContext(loggerContext);
        layout.start();

        var encoder = new LayoutWrappingEncoder<ILoggingEvent>();
        encoder.setContext(loggerContext);
        encoder.setCharset(UTF_8);
        encoder.setLayout(layout);
        encoder.start();

        var appender = new ConsoleAppender<ILoggingEvent>();
        appender.setContext(loggerContext);
        appender.setName("stdout");
        appender.setEncoder(encoder);
        appender.start();

        Logger rootLogger = loggerContext.getLogger(Logger.ROOT_LOGGER_NAME);
        rootLogger.addAppender(appender);
        // Not configurable: at DEBUG and TRACE, the AWS SDK, Apache HttpClient and Lettuce log request bodies,
        // authorization headers and the Redis password.
        rootLogger.setLevel(Level.WARN);
        loggerContext.getLogger(APPLICATION_LOGGER_NAME).setLevel(Level.INFO);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }
}
