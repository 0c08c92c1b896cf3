package kith.platform.validation;

import org.jspecify.annotations.Nullable;

/** One field of a JSON merge patch: absent, or present with a value, where null clears the field. */
public record PatchValue<T>(boolean isPresent, @Nullable T value) {
    public @Nullable T applyTo(@Nullable T currentValue) {
        return isPresent ? value : currentValue;
    }
}
