package kith.platform.validation;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import kith.platform.error.ApiException;
import kith.platform.error.ApiException.FieldError;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads the fields of a request body, query string or import row, and reports all validation errors together. Call
 * {@link #readOptional} or {@link #readRequired} for every accepted field, then call {@link #throwIfInvalid} before using the values.
 */
public final class FieldReader {
    private final ObjectNode jsonObject;
    private final Set<String> knownFieldNames = new HashSet<>();
    private final List<FieldError> errors = new ArrayList<>();

    public FieldReader(ObjectNode jsonObject) {
        this.jsonObject = jsonObject;
    }

    /** Returns true if the field is present, even with a null value. */
    public boolean hasField(String fieldName) {
        return jsonObject.has(fieldName);
    }

    /** Returns empty if the field is absent, null or invalid. */
    public <T> Optional<T> readOptional(String fieldName, FieldParser<T> parser) {
        knownFieldNames.add(fieldName);
        try {
            return jsonObject.hasNonNull(fieldName)
                    ? Optional.of(parser.parseValue(jsonObject.get(fieldName)))
                    : Optional.empty();
        } catch (InvalidValueException e) {
            rejectField(fieldName, requireNonNull(e.getMessage()));
            return Optional.empty();
        }
    }

    /** Call the supplier only after {@link #throwIfInvalid} has returned. */
    public <T> Supplier<T> readRequired(String fieldName, FieldParser<T> parser) {
        return readNonNull(fieldName, parser)::orElseThrow;
    }

    /** Returns empty, and records an error, if the field is absent, null or invalid. */
    public <T> Optional<T> readNonNull(String fieldName, FieldParser<T> parser) {
        if (!jsonObject.hasNonNull(fieldName)) {
            rejectField(fieldName, "is required");
        }
        return readOptional(fieldName, parser);
    }

    public boolean isNull(String fieldName) {
        return jsonObject.path(fieldName).isNull();
    }

    public <T> PatchValue<T> readPatchValue(String fieldName, FieldParser<T> parser) {
        return new PatchValue<>(
                hasField(fieldName), readOptional(fieldName, parser).orElse(null));
    }

    public void rejectField(String fieldName, String message) {
        errors.add(new FieldError(fieldName, message));
    }

    /** Throws 422 if any field is invalid or unknown. */
    public void throwIfInvalid() {
        jsonObject.propertyNames().forEach(fieldName -> {
            if (knownFieldNames.add(fieldName)) {
                rejectField(fieldName, "is not a field of this request");
            }
        });
        if (!errors.isEmpty()) {
            throw ApiException.createValidationError(errors);
        }
    }
}
