package kith.platform.dynamodb;

import com.google.common.collect.Maps;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import kith.platform.id.UserId;
import software.amazon.awssdk.enhanced.dynamodb.AttributeConverter;
import software.amazon.awssdk.enhanced.dynamodb.AttributeValueType;
import software.amazon.awssdk.enhanced.dynamodb.EnhancedType;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Defines the stored form of each value type. A type that is not listed here cannot be stored. */
final class AttributeConverters {
    static final AttributeConverter<String> STRING = createStringConverter(String.class, text -> text, text -> text);
    static final AttributeConverter<UserId> USER_ID = createStringConverter(UserId.class, UserId::toString, UserId::of);
    static final AttributeConverter<Long> LONG = createNumberConverter(Long.class, number -> number, number -> number);
    static final AttributeConverter<Instant> EPOCH_MILLIS =
            createNumberConverter(Instant.class, Instant::toEpochMilli, Instant::ofEpochMilli);
    static final AttributeConverter<Instant> EPOCH_SECONDS =
            createNumberConverter(Instant.class, Instant::getEpochSecond, Instant::ofEpochSecond);

    /** Encodes false as NULL, which a schema omits from the item. */
    static final AttributeConverter<Boolean> FLAG = new FunctionalConverter<>(
            EnhancedType.of(Boolean.class),
            AttributeValueType.BOOL,
            isSet -> isSet ? AttributeValue.fromBool(true) : AttributeValue.fromNul(true),
            AttributeValue::bool);

    private record FunctionalConverter<V>(
            EnhancedType<V> type,
            AttributeValueType attributeValueType,
            Function<V, AttributeValue> encoder,
            Function<AttributeValue, V> decoder)
            implements AttributeConverter<V> {
        @Override
        public AttributeValue transformFrom(V value) {
            return encoder.apply(value);
        }

        @Override
        public V transformTo(AttributeValue value) {
            return decoder.apply(value);
        }
    }

    private AttributeConverters() {}

    static <V> AttributeConverter<V> createStringConverter(
            Class<V> type, Function<V, String> formatter, Function<String, V> parser) {
        return new FunctionalConverter<>(
                EnhancedType.of(type),
                AttributeValueType.S,
                value -> AttributeValue.fromS(formatter.apply(value)),
                value -> parser.apply(value.s()));
    }

    static <V extends Enum<V> & StoredEnum> AttributeConverter<V> createEnumConverter(Class<V> type) {
        Map<String, V> constantsByStoredName =
                Maps.uniqueIndex(EnumSet.allOf(type), constant -> constant.getStoredName());
        return createStringConverter(type, constant -> constant.getStoredName(), storedName -> {
            V constant = constantsByStoredName.get(storedName);
            if (constant == null) {
                throw new IllegalArgumentException(
                        "No " + type.getSimpleName() + " constant has the stored name " + storedName + ".");
            }
            return constant;
        });
    }

    /** Stores each element as a map with the attributes of {@code elementSchema}. */
    static <V> AttributeConverter<List<V>> createListConverter(EntitySchema<V> elementSchema) {
        return new FunctionalConverter<>(
                EnhancedType.listOf(elementSchema.itemType()),
                AttributeValueType.L,
                elements -> AttributeValue.fromL(elements.stream()
                        .map(element -> AttributeValue.fromM(
                                elementSchema.buildItem(element).attributes()))
                        .toList()),
                value -> value.l().stream()
                        .map(element -> elementSchema.parseItem(new Item(element.m())))
                        .toList());
    }

    private static <V> AttributeConverter<V> createNumberConverter(
            Class<V> type, ToLongFunction<V> encoder, LongFunction<V> decoder) {
        return new FunctionalConverter<>(
                EnhancedType.of(type),
                AttributeValueType.N,
                value -> AttributeValue.fromN(Long.toString(encoder.applyAsLong(value))),
                value -> decoder.apply(Long.parseLong(value.n())));
    }

    /**
     * Encodes a value that has no {@link Attribute}, such as a parameter of an expression.
     *
     * @throws IllegalArgumentException if the type of {@code value} has no stored form
     */
    static AttributeValue encodeValue(Object value) {
        return switch (value) {
            case AttributeValue encodedValue -> encodedValue;
            case String text -> STRING.transformFrom(text);
            case Boolean booleanValue -> AttributeValue.fromBool(booleanValue);
            case Integer number -> LONG.transformFrom(number.longValue());
            case Long number -> LONG.transformFrom(number);
            case Instant time -> EPOCH_MILLIS.transformFrom(time);
            case UserId userId -> USER_ID.transformFrom(userId);
            case StoredEnum constant -> STRING.transformFrom(constant.getStoredName());
            default ->
                throw new IllegalArgumentException(
                        "A value of type " + value.getClass().getName() + " has no stored form.");
        };
    }
}
