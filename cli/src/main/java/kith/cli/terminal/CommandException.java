package kith.cli.terminal;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Terminates a command with an exit code and a one-line message, without a stack trace. */
public class CommandException extends RuntimeException {
    private final ExitCode exitCode;

    public CommandException(ExitCode exitCode, String message) {
        super(message);
        this.exitCode = exitCode;
    }

    public static CommandException createInputError(String message) {
        return new CommandException(ExitCode.INVALID_INPUT, message);
    }

    public static CommandException createFileError(Path path, IOException cause) {
        return createInputError(path + ": "
                + switch (cause) {
                    case NoSuchFileException _ -> "no such file";
                    case AccessDeniedException _ -> "permission denied";
                    default -> String.valueOf(cause.getMessage());
                });
    }

    public ExitCode getExitCode() {
        return exitCode;
    }
}
