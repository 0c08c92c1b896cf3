package kith.local.lambda;

import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.Supplier;
import kith.config.Application;
import tools.jackson.databind.JsonNode;

/** Invokes a function with event JSON and returns its response JSON. */
@FunctionalInterface
public interface FunctionInvoker {
    byte[] invokeFunction(byte[] event) throws IOException;

    /** Instantiates the class named by {@code Handler} in {@code functionProperties}. */
    static RequestStreamHandler loadHandler(JsonNode functionProperties, Application application) {
        try {
            return Class.forName(functionProperties.path("Handler").asString())
                    .asSubclass(RequestStreamHandler.class)
                    .getConstructor(Application.class)
                    .newInstance(application);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot load " + functionProperties.path("Handler"), e);
        }
    }

    static FunctionInvoker of(Supplier<RequestStreamHandler> handlerSupplier) {
        return event -> {
            var output = new ByteArrayOutputStream(1024);
            handlerSupplier.get().handleRequest(new ByteArrayInputStream(event), output, null);
            return output.toByteArray();
        };
    }
}
