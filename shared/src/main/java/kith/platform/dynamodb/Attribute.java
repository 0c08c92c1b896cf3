package kith.platform.dynamodb;

import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import kith.platform.id.UserId;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.enhanced.dynamodb.AttributeConverter;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * The name and type of an item attribute.
 *
 * @param defaultValue the value that an absent attribute is read as; null if the type has no default
 */
public record Attribute<V>(
        String name,
        AttributeConverter<V> converter,
        @Nullable V defaultValue) {
    /**
     * The expiry time, in Unix seconds. DynamoDB deletes expired items with a delay, so readers must also check it.
     */
    public static final Attribute<Instant> TTL =
            new Attribute<>("ttl", AttributeConverters.EPOCH_SECONDS, Instant.EPOCH);

    public static Attribute<String> ofString(String name) {
        return new Attribute<>(name, AttributeConverters.STRING, null);
    }

    /** A string attribute that stores a {@code type} in the format of {@code formatter}. */
    public static <V> Attribute<V> ofString(
            String name, Class<V> type, Function<V, String> formatter, Function<String, V> parser) {
        return new Attribute<>(name, AttributeConverters.createStringConverter(type, formatter, parser), null);
    }

    public static Attribute<UserId> ofUserId(String name) {
        return new Attribute<>(name, AttributeConverters.USER_ID, null);
    }

    public static Attribute<Long> ofLong(String name) {
        return new Attribute<>(name, AttributeConverters.LONG, 0L);
    }

    /** Stored in Unix milliseconds. */
    public static Attribute<Instant> ofInstant(String name) {
        return new Attribute<>(name, AttributeConverters.EPOCH_MILLIS, Instant.EPOCH);
    }

    /** False is stored by omitting the attribute. */
    public static Attribute<Boolean> ofFlag(String name) {
        return new Attribute<>(name, AttributeConverters.FLAG, false);
    }

    public static <V extends Enum<V> & StoredEnum> Attribute<V> ofEnum(String name, Class<V> type) {
        return new Attribute<>(name, AttributeConverters.createEnumConverter(type), null);
    }

    public static <V> Attribute<List<V>> ofList(String name, EntitySchema<V> elementSchema) {
        return new Attribute<>(name, AttributeConverters.createListConverter(elementSchema), List.of());
    }

    /** Encodes {@code value} as a parameter of an {@link Expression}. */
    public AttributeValue encodeValue(V value) {
        return converter.transformFrom(value);
    }

    /** Reads this attribute from {@code item} without a schema. */
    public V readValue(Item item) {
        AttributeValue value = item.attributes().get(name);
        return value == null ? requireDefaultValue() : converter.transformTo(value);
    }

    V requireDefaultValue() {
        if (defaultValue == null) {
            throw new IllegalStateException("The item lacks the required attribute " + name + ".");
        }
        return defaultValue;
    }
}
