package kith.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.net.http.HttpResponse;
import kith.platform.json.Json;
import tools.jackson.databind.JsonNode;

/** An HTTP response with assertion methods. */
public record TestResponse(HttpResponse<String> httpResponse) {
    public int getStatus() {
        return httpResponse.statusCode();
    }

    public JsonNode parseJson() {
        return Json.readTree(httpResponse.body());
    }

    /** Returns {@code "null"} for a JSON null, to distinguish it from a missing field, which yields the empty string. */
    public String getTextField(String fieldName) {
        JsonNode value = parseJson().path(fieldName);
        return value.isNull() ? "null" : value.asString();
    }

    public String getHeader(String name) {
        return httpResponse.headers().firstValue(name).orElse("");
    }

    @CanIgnoreReturnValue
    public TestResponse assertStatus(int expectedStatus) {
        assertThat(getStatus())
                .as("%s returned %s", httpResponse.request(), httpResponse.body())
                .isEqualTo(expectedStatus);
        return this;
    }

    @CanIgnoreReturnValue
    public TestResponse assertStatus(int expectedStatus, String expectedErrorCode) {
        assertThat(assertStatus(expectedStatus).getTextField("code")).isEqualTo(expectedErrorCode);
        assertThat(getHeader("content-type")).isEqualTo("application/problem+json");
        return this;
    }

    /** Asserts status 422 with validation errors for exactly {@code expectedFields}. */
    public void assertInvalidFields(String... expectedFields) {
        assertThat(assertStatus(422, "invalid_fields")
                        .parseJson()
                        .path("errors")
                        .findValuesAsString("field"))
                .containsExactlyInAnyOrder(expectedFields);
    }
}
