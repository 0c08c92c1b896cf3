package kith.functions.http;

import java.io.OutputStream;
import kith.api.http.HttpResponse;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;

/** Serializes an {@link HttpResponse} in the HTTP API's payload format 2.0. */
final class HttpApiResponseWriter {
    private HttpApiResponseWriter() {}

    static void writeResponse(HttpResponse response, OutputStream output) {
        try (JsonGenerator generator = JsonStreaming.JSON_FACTORY.createGenerator(ObjectWriteContext.empty(), output)) {
            generator.writeStartObject();
            generator.writeNumberProperty("statusCode", response.status());
            generator.writeObjectPropertyStart("headers");
            response.headers().forEach(generator::writeStringProperty);
            generator.writeEndObject();
            if (!response.cookies().isEmpty()) {
                generator.writeArrayPropertyStart("cookies");
                response.cookies().forEach(generator::writeString);
                generator.writeEndArray();
            }
            generator.writeName("body");
            generator.writeUTF8String(response.body(), 0, response.body().length);
            generator.writeEndObject();
        }
    }
}
