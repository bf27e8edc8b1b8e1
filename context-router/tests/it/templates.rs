//! The uses of code in templates.

use crate::fixture::Project;

#[test]
fn an_angular_template_uses_the_members_of_its_own_component() {
    let project = Project::new(
        r#"
//- cart.component.ts
export class CartComponent { save() {} }
//- cart.component.html
<button (click)="save()">
  save
<p *ngIf="save">
//- other.component.html
<button (click)="save()">
"#,
    );
    project.check_uses(
        "CartComponent.save",
        &[
            "cart.component.html:1 Inferred",
            "cart.component.html:3 Inferred",
            "other.component.html:1 NameOnly",
        ],
    );
}

#[test]
fn django_and_jinja_use_members_filters_and_tags() {
    let project = Project::new(
        "
//- shop.py
class Order:
    def total(self): ...
def as_price(value): ...
//- order.html
{{ order.total|as_price }}
{% if row.total %}
{# order.total #} order.total
{% url 'order.total' %}
{% as_price 3 %}
{{ as_price }}
",
    );
    project.check_uses(
        "Order.total",
        &["order.html:1 Inferred", "order.html:2 NameOnly"],
    );
    project.check_uses(
        "as_price",
        &[
            "order.html:1 Inferred",
            "order.html:5 Inferred",
            "order.html:6 NameOnly",
        ],
    );
}

#[test]
fn a_go_template_uses_methods_of_its_dot() {
    let project = Project::new(
        "
//- a.go
package a
type Client struct{}
func (c Client) RiskMarker() string { return c.x }
//- list.gotmpl
{{ range .Clients }}{{ .RiskMarker }}
{{/* .RiskMarker */}}
",
    );
    project.check_uses("RiskMarker", &["list.gotmpl:1 Inferred"]);
}

#[test]
fn blade_is_parsed_as_php() {
    let project = Project::new(
        r#"
//- models.php
<?php
class FiscalLedger { function totalHours() {} static function open(): self {} }
class User { function totalHours() {} }
//- show.blade.php
@php $first = FiscalLedger::open(); @endphp
@if ($first->totalHours() > 1) me@example.com
  {{ $ledger->totalHours() }} {{-- $first->totalHours() --}}
  {!! $user->totalHours() !!}
@endif
@foreach ($all as $one) <x-row :hours="$first->totalHours()" /> @endforeach
<p>$first->totalHours()</p> @{{ first.totalHours() }}
"#,
    );
    project.check_uses(
        "FiscalLedger::totalHours",
        &[
            "show.blade.php:2 Resolved",
            "show.blade.php:3 Inferred",
            "show.blade.php:4 NameOnly",
            "show.blade.php:6 Resolved",
        ],
    );
}

#[test]
fn twig_reads_a_getter_as_a_property() {
    let project = Project::new(
        "//- User.php\n<?php class User { function getTitle() {} }\n//- a.html.twig\n{{ user.title }}\n{{ title }}\n",
    );
    project.check_uses("User::getTitle", &["a.html.twig:1 Inferred"]);
}

#[test]
fn erb_uses_helpers_and_the_members_of_its_component() {
    let project = Project::new(
        r##"
//- card_component.rb
class CardComponent
  def title; end
end
module Helper
  def time_ago; end
end
//- card_component.html.erb
<h1 class="title"><%= title %></h1>
<%= link_to "#{time_ago}" %>
<%# time_ago %> a.time_ago
<%= title? %>
"##,
    );
    project.check_uses(
        "CardComponent.title",
        &["card_component.html.erb:1 Inferred"],
    );
    project.check_uses("time_ago", &["card_component.html.erb:2 Inferred"]);
}

#[test]
fn razor_uses_its_code_behind() {
    let project = Project::new(
        "//- Item.razor.cs\npartial class Item { void Buy() {} }\n//- Item.razor\n<a @onclick=\"Buy\">\nBuy now\n",
    );
    project.check_uses("Item.Buy", &["Item.razor:1 Inferred"]);
}
