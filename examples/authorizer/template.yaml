AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: An API of your own that accepts Kith sessions.

Parameters:
  KithAuthorizerArn: {Type: String, Description: The AuthorizerArn output of the Kith stack.}

Resources:
  Api:
    Type: AWS::Serverless::HttpApi
    Properties:
      Auth:
        DefaultAuthorizer: Kith
        Authorizers:
          Kith:
            FunctionArn: !Ref KithAuthorizerArn
            AuthorizerPayloadFormatVersion: "2.0"
            EnableSimpleResponses: true
            EnableFunctionDefaultPermissions: true
            # Caching is off, because a cached authorizer response would accept a revoked token.
            Identity: {Headers: [Authorization], ReauthorizeEvery: 0}

  Hello:
    Type: AWS::Serverless::Function
    Properties:
      Runtime: python3.14
      Handler: index.handle_request
      InlineCode: |
        from typing import Any

        def handle_request(event: dict[str, Any], context: object) -> dict[str, str]:
            return {"hello": event["requestContext"]["authorizer"]["lambda"]["userId"]}
      Events:
        Hello:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /hello}
