package main

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/boolplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/defaults"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/numberdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/numberplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// node is one place in a tfwasm schema, as far as the portable schemas use it.
type node struct {
	Type             json.RawMessage
	Syntax, Presence string
	Sensitive        bool
	Modifiers        []string
	Default          *struct{ Static json.RawMessage }
}

// shape gives the name of the node's type, and the attributes of the node or of its element.
func (n node) shape() (kind string, attributes map[string]node) {
	if json.Unmarshal(n.Type, &kind) == nil {
		return kind, nil
	}
	var compound map[string]json.RawMessage
	must(0, json.Unmarshal(n.Type, &compound))
	for kind, inner := range compound {
		if kind == "object" {
			must(0, json.Unmarshal(inner, &attributes))
			return kind, attributes
		}
		var element node
		must(0, json.Unmarshal(inner, &element))
		_, attributes = element.shape()
		return kind, attributes
	}
	return "", nil
}

func (n node) members() (map[string]schema.Attribute, map[string]schema.Block) {
	attributes, blocks := map[string]schema.Attribute{}, map[string]schema.Block{}
	_, members := n.shape()
	for name, member := range members {
		switch member.Syntax {
		case "block":
			blocks[name] = member.block()
		case "nested":
			attributes[name] = member.nested()
		default:
			attributes[name] = member.plain()
		}
	}
	return attributes, blocks
}

func (n node) block() schema.Block {
	attributes, blocks := n.members()
	element := schema.NestedBlockObject{Attributes: attributes, Blocks: blocks}
	switch kind, _ := n.shape(); kind {
	case "list":
		return schema.ListNestedBlock{NestedObject: element}
	case "set":
		return schema.SetNestedBlock{NestedObject: element}
	}
	return schema.SingleNestedBlock{Attributes: attributes, Blocks: blocks}
}

func (n node) nested() schema.Attribute {
	attributes, _ := n.members()
	element := schema.NestedAttributeObject{Attributes: attributes}
	switch kind, _ := n.shape(); kind {
	case "list":
		return schema.ListNestedAttribute{Optional: true, NestedObject: element}
	case "set":
		return schema.SetNestedAttribute{Optional: true, NestedObject: element}
	case "map":
		return schema.MapNestedAttribute{Optional: true, NestedObject: element}
	}
	return schema.SingleNestedAttribute{Optional: true, Attributes: attributes}
}

func (n node) plain() schema.Attribute {
	required, computed := n.Presence == "required", strings.HasSuffix(n.Presence, "computed")
	optional := n.Presence == "" || n.Presence == "optional_computed"
	switch kind, _ := n.shape(); kind {
	case "bool":
		return schema.BoolAttribute{Required: required, Optional: optional, Computed: computed, Sensitive: n.Sensitive,
			PlanModifiers: modifiers(n, boolplanmodifier.RequiresReplace(), boolplanmodifier.UseStateForUnknown()),
			Default:       static(n, types.BoolType, func(v types.Bool) defaults.Bool { return booldefault.StaticBool(v.ValueBool()) })}
	case "number":
		return schema.NumberAttribute{Required: required, Optional: optional, Computed: computed, Sensitive: n.Sensitive,
			PlanModifiers: modifiers(n, numberplanmodifier.RequiresReplace(), numberplanmodifier.UseStateForUnknown()),
			Default:       static(n, types.NumberType, func(v types.Number) defaults.Number { return numberdefault.StaticBigFloat(v.ValueBigFloat()) })}
	case "string":
		return schema.StringAttribute{Required: required, Optional: optional, Computed: computed, Sensitive: n.Sensitive,
			PlanModifiers: modifiers(n, stringplanmodifier.RequiresReplace(), stringplanmodifier.UseStateForUnknown()),
			Default:       static(n, types.StringType, func(v types.String) defaults.String { return stringdefault.StaticString(v.ValueString()) })}
	case "list":
		return schema.ListAttribute{ElementType: types.StringType, Required: required, Optional: optional, Computed: computed, Sensitive: n.Sensitive,
			PlanModifiers: modifiers(n, listplanmodifier.RequiresReplace(), listplanmodifier.UseStateForUnknown()),
			Default:       static(n, types.ListType{ElemType: types.StringType}, listdefault.StaticValue)}
	case "set":
		return schema.SetAttribute{ElementType: types.StringType, Required: required, Optional: optional, Computed: computed, Sensitive: n.Sensitive,
			PlanModifiers: modifiers(n, setplanmodifier.RequiresReplace(), setplanmodifier.UseStateForUnknown()),
			Default:       static(n, types.SetType{ElemType: types.StringType}, setdefault.StaticValue)}
	case "map":
		return schema.MapAttribute{ElementType: types.StringType, Required: required, Optional: optional, Computed: computed, Sensitive: n.Sensitive,
			PlanModifiers: modifiers(n, mapplanmodifier.RequiresReplace(), mapplanmodifier.UseStateForUnknown()),
			Default:       static(n, types.MapType{ElemType: types.StringType}, mapdefault.StaticValue)}
	}
	return schema.DynamicAttribute{Optional: true}
}

func modifiers[M any](n node, replace, keepState M) (all []M) {
	for _, name := range n.Modifiers {
		all = append(all, map[string]M{"replace": replace, "keep_state": keepState}[name])
	}
	return all
}

func static[V attr.Value, D any](n node, t attr.Type, wrap func(V) D) (none D) {
	if n.Default == nil {
		return none
	}
	ctx := context.Background()
	raw := must(tfprotov6.DynamicValue{JSON: n.Default.Static}.Unmarshal(t.TerraformType(ctx)))
	return wrap(must(t.ValueFromTerraform(ctx, raw)).(V))
}
