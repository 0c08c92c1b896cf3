package kith.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImportRetryTest extends CliTestHarness {
    @ParameterizedTest
    @ValueSource(ints = {500, 502, 504})
    void importHalvesBatchAndKeepsLineNumbers(int status) throws IOException {
        enqueueResponse(status, "");
        enqueueResponse(status, "");
        enqueueResponse(200, "{'created':250}");
        enqueueResponse(200, "{'created':249,'refused':[{'row':1,'reason':'blocked'}]}");
        CommandResult result = runImport("follows", "1 2\n".repeat(1_300));
        assertThat(getRequestSizes()).containsExactly(1_000, 500, 250, 250, 250, 250, 250, 50);
        assertThat(result.stdout()).contains("in:252: blocked", "1,299 created");
    }

    @Test
    void importRestoresBatchSizeAfterSuccesses() throws IOException {
        enqueueResponse(504, "");
        runImport("follows", "1 2\n".repeat(11_000));
        assertThat(getRequestSizes()).hasSize(22).endsWith(500, 1_000);
    }

    @Test
    void importStopsWhenSingleRowKeepsFailing() throws IOException {
        for (int index = 0; index < 10; index++) {
            enqueueResponse(500, "");
        }
        CommandResult result = runImport("follows", "1 2\n".repeat(3));
        assertThat(result.exitCode()).isEqualTo(3);
        assertThat(getRequestSizes()).containsExactly(3, 2, 1, 1, 1);
    }
}
