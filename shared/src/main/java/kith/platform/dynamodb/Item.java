package kith.platform.dynamodb;

import java.util.HashMap;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** An item without a schema, as a stream record, a scan or a batch read contains it. {@link EntitySchema} maps it. */
public record Item(Map<String, AttributeValue> attributes) {
    /** The stored format that this build reads and writes. An item with no {@code format} attribute is in format 1. */
    public static final int FORMAT_VERSION = 1;

    public Item {
        requireSupportedFormat(attributes);
    }

    static void requireSupportedFormat(Map<String, AttributeValue> attributes) {
        AttributeValue format = attributes.get("format");
        if (format != null && Long.parseLong(format.n()) > FORMAT_VERSION) {
            throw new IllegalStateException("An item is in stored format " + format.n() + ": deploy a newer Kith.");
        }
    }

    /** Returns a copy with one attribute set. Throws if the type of {@code value} has no stored form. */
    public Item withAttribute(String attributeName, Object value) {
        Map<String, AttributeValue> newAttributes = new HashMap<>(attributes);
        newAttributes.put(attributeName, AttributeConverters.encodeValue(value));
        return new Item(newAttributes);
    }

    public String getString(String attributeName) {
        return Attribute.ofString(attributeName).readValue(this);
    }
}
