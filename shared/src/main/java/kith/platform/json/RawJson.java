package kith.platform.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JacksonSerializable;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.jsontype.TypeSerializer;

/** Serialized JSON, such as a cached profile, that is written to the output without parsing. */
public final class RawJson extends JacksonSerializable.Base {
    private final byte[] bytes;

    public RawJson(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Copies the remaining bytes of {@code json}. */
    public static RawJson of(ByteBuffer json) {
        byte[] bytes = new byte[json.remaining()];
        json.get(bytes);
        return new RawJson(bytes);
    }

    /** Builds {@code {"items": [...]}} by copying bytes. A generator would decode and re-encode each item. */
    public static RawJson buildItemsObject(List<RawJson> items) {
        var output = new ByteArrayOutputStream(
                16 + items.stream().mapToInt(item -> item.bytes.length + 1).sum());
        output.writeBytes("{\"items\":[".getBytes(UTF_8));
        for (int i = 0; i < items.size(); i++) {
            if (i > 0) {
                output.write(',');
            }
            output.writeBytes(items.get(i).bytes);
        }
        output.writeBytes("]}".getBytes(UTF_8));
        return new RawJson(output.toByteArray());
    }

    public byte[] getBytes() {
        return bytes;
    }

    @Override
    public void serialize(JsonGenerator generator, SerializationContext provider) {
        generator.writeRawValue(new String(bytes, UTF_8));
    }

    @Override
    public void serializeWithType(
            JsonGenerator generator, SerializationContext provider, TypeSerializer typeSerializer) {
        serialize(generator, provider);
    }
}
