package kith.platform.validation;

import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Validates and converts a JSON value, or throws {@link InvalidValueException}. */
@FunctionalInterface
public interface FieldParser<T> {
    T parseValue(JsonNode value);

    default <R> FieldParser<R> andThen(Function<T, R> mapper) {
        return value -> mapper.apply(parseValue(value));
    }
}
