"""Creates the routes of a deployed stack's HTTP API, which MiniStack omits. Prints the API id and the functions."""

import json
import re
import sys

import boto3

stack_name = sys.argv[1]
cloudformation, api_gateway, lambda_client = map(boto3.client, ["cloudformation", "apigatewayv2", "lambda"])
template = cloudformation.get_template(StackName=stack_name, TemplateStage="Processed")["TemplateBody"]


def get_physical_id(logical_id):
    response = cloudformation.describe_stack_resource(StackName=stack_name, LogicalResourceId=logical_id)
    return response["StackResourceDetail"]["PhysicalResourceId"]


api_id = get_physical_id("Api")
for path, methods in template["Resources"]["Api"]["Properties"]["Body"]["paths"].items():
    for method, operation in methods.items():
        target = operation["x-amazon-apigateway-integration"]
        integration = api_gateway.create_integration(
            ApiId=api_id,
            IntegrationType="AWS_PROXY",
            IntegrationUri=get_physical_id(re.search(r"functions/\$\{(\w+)}", target["uri"]["Fn::Sub"])[1]),
            PayloadFormatVersion=target["payloadFormatVersion"],
        )
        api_gateway.create_route(
            ApiId=api_id, RouteKey=f"{method.upper()} {path}", Target="integrations/" + integration["IntegrationId"]
        )

function_names = [function["FunctionName"] for function in lambda_client.list_functions()["Functions"]]
functions = {
    name: lambda_client.get_function_configuration(FunctionName=name, Qualifier="live") for name in function_names
}
print(json.dumps({"api": api_id, "functions": functions}, default=str))
