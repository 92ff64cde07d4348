//! The real aws provider against moto. It is a download of 300 MB, so `tests/slow` runs these.

use super::{
    rules::{default_owner, ignore_scanner, rule, table},
    *,
};
use tfwasm_tests::aws::{Moto, REGION, provider};

fn logs(moto: &Moto, region: &str, call: &str, body: Value) -> Value {
    moto.json(region, "logs", &format!("Logs_20140328.{call}"), body)
}

/// On SDKv2.
struct LogGroup<'a>(&'a Moto);

impl table::Subject for LogGroup<'_> {
    fn type_name(&self) -> &'static str {
        "aws_cloudwatch_log_group"
    }

    fn is_legacy(&self) -> bool {
        true
    }

    fn setting(&self) -> (&'static str, [Value; 3]) {
        ("retention_in_days", [1, 3, 5].map(Value::from))
    }

    fn fixed(&self) -> (&'static str, [&'static str; 2]) {
        ("name", [r#""a""#, r#""b""#])
    }

    fn config(&self, lines: &str) -> String {
        provider(REGION, "")
            + &format!("resource \"aws_cloudwatch_log_group\" \"a\" {{\n{lines}\n}}")
    }

    fn stored_tags(&self, _: &Test) -> Value {
        logs(
            self.0,
            REGION,
            "ListTagsLogGroup",
            json!({ "logGroupName": "a" }),
        )["tags"]
            .take()
    }

    fn stored_setting(&self, _: &Test) -> Value {
        logs(self.0, REGION, "DescribeLogGroups", json!({}))["logGroups"][0]["retentionInDays"]
            .take()
    }

    fn store_tag(&self, _: &Test, key: &str, value: &str) {
        logs(
            self.0,
            REGION,
            "TagLogGroup",
            json!({ "logGroupName": "a", "tags": { key: value } }),
        );
    }

    fn store_setting(&self, _: &Test, value: &Value) {
        logs(
            self.0,
            REGION,
            "PutRetentionPolicy",
            json!({ "logGroupName": "a", "retentionInDays": value }),
        );
    }
}

/// On the framework.
struct IngressRule<'a>(&'a Moto);

impl IngressRule<'_> {
    fn attribute(&self, tf: &Test, name: &str) -> String {
        let state = tf.state();
        let mut resources = state["resources"].as_array().unwrap().iter();
        let rule = resources
            .find(|it| it["type"] == table::Subject::type_name(self))
            .unwrap();
        rule["instances"][0]["attributes"][name]
            .as_str()
            .unwrap()
            .into()
    }

    fn describe(&self, tf: &Test) -> String {
        self.0.ec2(&format!(
            "Action=DescribeSecurityGroupRules&SecurityGroupRuleId.1={}",
            self.attribute(tf, "id")
        ))
    }
}

fn elements<'a>(xml: &'a str, name: &str) -> Vec<&'a str> {
    let start = format!("<{name}>");
    xml.split(&start)
        .skip(1)
        .map(|rest| rest.split('<').next().unwrap())
        .collect()
}

impl table::Subject for IngressRule<'_> {
    fn type_name(&self) -> &'static str {
        "aws_vpc_security_group_ingress_rule"
    }

    fn is_legacy(&self) -> bool {
        false
    }

    fn setting(&self) -> (&'static str, [Value; 3]) {
        ("description", ["red", "green", "blue"].map(Value::from))
    }

    fn fixed(&self) -> (&'static str, [&'static str; 2]) {
        (
            "security_group_id",
            ["aws_security_group.a.id", r#""sg-00000000""#],
        )
    }

    fn config(&self, lines: &str) -> String {
        provider(REGION, "")
            + &format!(
                r#"
                resource "aws_security_group" "a" {{ name = "a" }}
                resource "aws_vpc_security_group_ingress_rule" "a" {{
                  cidr_ipv4   = "10.0.0.0/8"
                  ip_protocol = "tcp"
                  from_port   = 80
                  to_port     = 80
                  {lines}
                }}
                "#
            )
    }

    fn stored_tags(&self, tf: &Test) -> Value {
        let xml = self.describe(tf);
        elements(&xml, "key")
            .into_iter()
            .zip(elements(&xml, "value"))
            .collect()
    }

    fn stored_setting(&self, tf: &Test) -> Value {
        elements(&self.describe(tf), "description")[0].into()
    }

    fn store_tag(&self, tf: &Test, key: &str, value: &str) {
        let id = self.attribute(tf, "id");
        self.0.ec2(&format!(
            "Action=CreateTags&ResourceId.1={id}&Tag.1.Key={key}&Tag.1.Value={value}"
        ));
    }

    fn store_setting(&self, tf: &Test, value: &Value) {
        let mut query = format!(
            "Action=ModifySecurityGroupRules&GroupId={}&SecurityGroupRule.1.SecurityGroupRuleId={}",
            self.attribute(tf, "security_group_id"),
            self.attribute(tf, "id"),
        );
        let description = format!("Description={}", value.as_str().unwrap());
        for field in [
            "CidrIpv4=10.0.0.0/8",
            "IpProtocol=tcp",
            "FromPort=80",
            "ToPort=80",
            &description,
        ] {
            query += &format!("&SecurityGroupRule.1.SecurityGroupRule.{field}");
        }
        self.0.ec2(&query);
    }
}

fn with_each_client(test: impl Fn(&Moto, &Test)) {
    for client in Client::BOTH {
        let moto = Moto::start();
        test(&moto, &client.through_tfwasm(moto.test(client)));
    }
}

#[test]
#[ignore = "needs the aws provider: tests/slow runs it"]
fn the_table_holds_on_sdkv2() {
    with_each_client(|moto, tf| table::run(tf, &LogGroup(moto)));
}

#[test]
#[ignore = "needs the aws provider: tests/slow runs it"]
fn the_table_holds_on_the_framework() {
    with_each_client(|moto, tf| table::run(tf, &IngressRule(moto)));
}

#[test]
#[ignore = "needs the aws provider: tests/slow runs it"]
fn nothing_reaches_the_api_that_the_plan_did_not_show() {
    let config = |edition: &str| {
        provider(REGION, "")
            + &format!(
                r#"
                resource "aws_cloudwatch_event_rule" "a" {{
                  name          = "a"
                  description   = "{edition}"
                  event_pattern = jsonencode({{ source = ["{edition}"] }})
                }}
                resource "aws_cloudwatch_log_group" "a" {{
                  name = "a"
                  tags = {{ empty = "", env = "{edition}" }}
                }}
                resource "aws_glue_catalog_database" "a" {{
                  name       = "a"
                  catalog_id = "123456789012"
                  parameters = {{ env = "{edition}" }}
                }}
                "#
            )
    };
    with_each_client(|moto, tf| {
        let glue = |call: &str, body| moto.json(REGION, "glue", &format!("AWSGlue.{call}"), body);
        let rules = [
            rule("ignore", "aws_cloudwatch_event_rule.event_pattern", ""),
            ignore_scanner("aws_cloudwatch_log_group.tags"),
            default_owner("aws_cloudwatch_log_group.tags"),
            ignore_scanner("aws_glue_*.parameters"),
        ];
        adopt(tf, &rules.concat());
        tf.apply(config("old"));
        table::Subject::store_tag(&LogGroup(moto), tf, "scanned", "yes");
        let scanned = json!({ "Name": "a", "Parameters": { "env": "old", "scanned": "yes" } });
        glue(
            "UpdateDatabase",
            json!({ "Name": "a", "DatabaseInput": scanned }),
        );
        tf.apply(config("new"));

        let event_rule = moto.json(
            REGION,
            "events",
            "AWSEvents.DescribeRule",
            json!({ "Name": "a" }),
        );
        assert_eq!(
            (&event_rule["Description"], &event_rule["EventPattern"]),
            (&json!("new"), &json!(r#"{"source":["old"]}"#))
        );
        let tags = table::Subject::stored_tags(&LogGroup(moto), tf);
        assert_eq!(
            tags,
            json!({ "empty": "", "env": "new", "owner": "ops", "scanned": "yes" })
        );
        let database = glue("GetDatabase", json!({ "Name": "a" }));
        assert_eq!(
            database["Database"]["Parameters"],
            json!({ "env": "new", "scanned": "yes" })
        );
    });
}

#[test]
#[ignore = "needs the aws provider: tests/slow runs it"]
fn three_regions_stay_apart_and_plan_as_they_do_directly() {
    let regions = ["us-east-1", "eu-west-1", "ap-south-1"];
    let mut config = String::new();
    for region in regions {
        config += &provider(region, &format!("alias = \"{region}\""));
        config += &format!(
            "resource \"aws_cloudwatch_log_group\" \"{region}\" {{\n provider = aws.{region}\n name = \"in-{region}\"\n}}\n"
        );
    }
    for client in Client::BOTH {
        let moto = Moto::start();
        let tf = client.through_tfwasm(moto.test(client));
        tf.apply(&config);
        for region in regions {
            let groups = logs(&moto, region, "DescribeLogGroups", json!({}))["logGroups"].take();
            let names: Vec<_> = groups
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["logGroupName"].clone())
                .collect();
            assert_eq!(names, [format!("in-{region}")]);
        }

        tf.config(config.replace(" name =", " retention_in_days = 1\n name ="));
        tf.run(&["plan", "-out=through"]).succeeds();
        assert!(
            client
                .command_of(&tf)
                .args(["plan", "-out=direct"])
                .output()
                .unwrap()
                .status
                .success()
        );
        let [through, direct] = ["through", "direct"].map(|file| {
            let mut plan = tf.run(&["show", "-json", file]).json();
            plan["timestamp"].take();
            plan
        });
        assert_eq!(through, direct);
    }
}
