package kith.platform.validation;

import com.fasterxml.jackson.annotation.JsonValue;

/** An enum that appears in requests or responses. Its API names are explicit, so that a Java rename cannot change them. */
public interface ApiEnum {
    @JsonValue
    String getApiName();
}
