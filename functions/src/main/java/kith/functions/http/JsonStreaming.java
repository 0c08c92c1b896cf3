package kith.functions.http;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;

/** Streaming JSON helpers for events and responses, which are on the hot path of every request. */
public final class JsonStreaming {
    public static final JsonFactory JSON_FACTORY = JsonFactory.builder()
            .recyclerPool(JsonRecyclerPools.sharedConcurrentDequePool())
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();

    private JsonStreaming() {}

    /**
     * Advances {@code parser} to the next non-null field value and returns the field name, or null at the end of the
     * object.
     */
    public static @Nullable String readNextFieldName(JsonParser parser) throws IOException {
        String name;
        do {
            name = parser.nextName();
        } while (name != null && parser.nextToken() == JsonToken.VALUE_NULL);
        return name;
    }
}
