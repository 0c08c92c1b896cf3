package kith.cli.api;

import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * The shared JSON mapper. It preserves decimal precision and scale, so application JSON is unchanged by export and
 * import.
 */
public final class Json {
    /** The service stores up to 4 KiB of application JSON, all of which can be one number. */
    private static final int MAX_NUMBER_LENGTH = 4096;

    private static final int MAX_READ_DEPTH = 1000;

    /** An import request wraps each row in an object and an array. */
    private static final int MAX_WRITE_DEPTH = MAX_READ_DEPTH + 2;

    public static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNumberLength(MAX_NUMBER_LENGTH)
                            .maxNestingDepth(MAX_READ_DEPTH)
                            .build())
                    .streamWriteConstraints(StreamWriteConstraints.builder()
                            .maxNestingDepth(MAX_WRITE_DEPTH)
                            .build())
                    .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(MapperFeature.INFER_RECORD_GETTERS_FROM_COMPONENTS_ONLY)
            .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
            .build();

    private Json() {}

    public static ObjectNode createObject() {
        return MAPPER.createObjectNode();
    }

    /**
     * Returns empty unless {@code text} is exactly one JSON object. Jackson's error message is discarded because it can
     * contain a password.
     */
    public static Optional<ObjectNode> parseObject(String text) {
        try {
            JsonNode value = MAPPER.readTree(text);
            return value instanceof ObjectNode object ? Optional.of(object) : Optional.empty();
        } catch (JacksonException _) {
            return Optional.empty();
        }
    }
}
