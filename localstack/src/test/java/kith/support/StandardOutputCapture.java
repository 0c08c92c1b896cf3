package kith.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

public final class StandardOutputCapture {
    private StandardOutputCapture() {}

    /** Returns the text that any thread writes to standard output while {@code action} runs. */
    public static String captureText(Runnable action) {
        PrintStream originalOutput = System.out;
        var capturedOutput = new ByteArrayOutputStream();
        System.setOut(new PrintStream(capturedOutput, true, UTF_8));
        try {
            action.run();
        } finally {
            System.setOut(originalOutput);
        }
        return capturedOutput.toString(UTF_8);
    }
}
