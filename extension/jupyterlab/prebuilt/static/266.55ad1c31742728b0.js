"use strict";(self.rspackChunkcvlint_jupyterlab=self.rspackChunkcvlint_jupyterlab||[]).push([[266],{646(t,r,o){var n=o(601),e=o.n(n),i=o(314),a=(o.n(i))()(e());a.push([t.id,`.cvlint-error {
  --cvlint-color: var(--jp-error-color1);
}

.cvlint-warning {
  --cvlint-color: var(--jp-warn-color1);
}

.cvlint-advice {
  --cvlint-color: var(--jp-info-color1);
}

.cvlint-squiggle {
  text-decoration: underline wavy var(--cvlint-color) 1px;
  text-decoration-skip-ink: none;
  text-underline-offset: 2px;
}

/* Parts of both the tooltip and the list */

.cvlint-button {
  padding: 0;
  border: none;
  background: none;
  color: inherit;
  font: inherit;
  text-align: left;
  cursor: pointer;
}

.cvlint-button:focus-visible {
  outline: 2px solid var(--jp-brand-color1);
  outline-offset: -2px;
}

.cvlint-badge {
  font-weight: 600;
}

.cvlint-badge::before,
.cvlint-status::before {
  content: '';
  display: inline-block;
  width: 8px;
  height: 8px;
  margin-right: 6px;
  border-radius: 50%;
  background: var(--cvlint-color, var(--jp-layout-color3));
}

.cvlint-message,
.cvlint-help {
  display: block;
  margin-top: 4px;
  overflow-wrap: anywhere;
}

.cvlint-help,
.cvlint-place {
  color: var(--jp-ui-font-color2);
}

.cvlint-fix {
  padding: 2px 8px;
  border: var(--jp-border-width) solid var(--jp-border-color1);
  border-radius: 3px;
  background: var(--jp-layout-color1);
}

.cvlint-fix:hover {
  background: var(--jp-layout-color2);
}

.cvlint-tooltip,
.cvlint-list {
  overflow-y: auto;
  background: var(--jp-layout-color1);
  color: var(--jp-ui-font-color1);
  font-family: var(--jp-ui-font-family);
  font-size: var(--jp-ui-font-size1);
  line-height: 1.4;
}

/* The tooltip */

.cm-tooltip.cm-tooltip-hover:has(.cvlint-tooltip) {
  border: var(--jp-border-width) solid var(--jp-border-color1);
  box-shadow: var(--jp-elevation-z4);
}

.cvlint-card {
  max-width: 520px;
  padding: 10px 12px;
}

.cvlint-card + .cvlint-card {
  border-top: var(--jp-border-width) solid var(--jp-border-color2);
}

.cvlint-trail,
.cvlint-fixes {
  display: flex;
  margin: 8px 0 0;
  padding: 0;
}

.cvlint-trail {
  flex-direction: column;
  list-style: none;
}

.cvlint-trail:empty {
  display: none;
}

.cvlint-link {
  color: var(--jp-content-link-color);
}

.cvlint-link:hover {
  text-decoration: underline;
}

.cvlint-fixes {
  flex-wrap: wrap;
  gap: 6px;
  min-height: 24px;
}

/* The list */

.cvlint-list {
  min-width: var(--jp-sidebar-min-width);
}

.cvlint-heading {
  margin: 0;
  padding: 8px 12px;
  border-bottom: var(--jp-border-width) solid var(--jp-border-color2);
  font-size: inherit;
  font-weight: 600;
}

.cvlint-rows {
  margin: 0;
  padding: 0;
  list-style: none;
}

.cvlint-row {
  border-bottom: var(--jp-border-width) solid var(--jp-border-color2);
}

.cvlint-row:hover {
  background: var(--jp-layout-color2);
}

.cvlint-jump {
  width: 100%;
  padding: 8px 12px 6px;
}

.cvlint-row > .cvlint-fix {
  margin: 0 12px 10px;
}

/* The status bar */

.cvlint-status {
  padding: 0 4px;
  color: var(--jp-ui-font-color1);
  font-family: var(--jp-ui-font-family);
  font-size: var(--jp-ui-font-size1);
  white-space: nowrap;
}

.cvlint-status:hover {
  background: var(--jp-layout-color3);
}

.cvlint-status:empty {
  display: none;
}
`,""]),o.d(r,{},{A:a})},314(t){t.exports=function(t){var r=[];return r.toString=function(){return this.map(function(r){var o="",n=void 0!==r[5];return r[4]&&(o+="@supports (".concat(r[4],") {")),r[2]&&(o+="@media ".concat(r[2]," {")),n&&(o+="@layer".concat(r[5].length>0?" ".concat(r[5]):""," {")),o+=t(r),n&&(o+="}"),r[2]&&(o+="}"),r[4]&&(o+="}"),o}).join("")},r.i=function(t,o,n,e,i){"string"==typeof t&&(t=[[null,t,void 0]]);var a={};if(n)for(var l=0;l<this.length;l++){var c=this[l][0];null!=c&&(a[c]=!0)}for(var p=0;p<t.length;p++){var s=[].concat(t[p]);n&&a[s[0]]||(void 0!==i&&(void 0===s[5]||(s[1]="@layer".concat(s[5].length>0?" ".concat(s[5]):""," {").concat(s[1],"}")),s[5]=i),o&&(s[2]&&(s[1]="@media ".concat(s[2]," {").concat(s[1],"}")),s[2]=o),e&&(s[4]?(s[1]="@supports (".concat(s[4],") {").concat(s[1],"}"),s[4]=e):s[4]="".concat(e)),r.push(s))}},r}},601(t){t.exports=function(t){return t[1]}},665(t,r,o){o.r(r);var n=o(72),e=o.n(n),i=o(825),a=o.n(i),l=o(659),c=o.n(l),p=o(56),s=o.n(p),d=o(540),v=o.n(d),u=o(113),f=o.n(u),h=o(646),b={};b.styleTagTransform=f(),b.setAttributes=s(),b.insert=c().bind(null,"head"),b.domAPI=a(),b.insertStyleElement=v(),e()(h.A,b);let m=h.A&&h.A.locals?h.A.locals:void 0;o.d(r,{},{default:m})},72(t){var r=[];function o(t){for(var o=-1,n=0;n<r.length;n++)if(r[n].identifier===t){o=n;break}return o}function n(t,n){for(var e={},i=[],a=0;a<t.length;a++){var l=t[a],c=n.base?l[0]+n.base:l[0],p=e[c]||0,s="".concat(c," ").concat(p);e[c]=p+1;var d=o(s),v={css:l[1],media:l[2],sourceMap:l[3],supports:l[4],layer:l[5]};if(-1!==d)r[d].references++,r[d].updater(v);else{var u=function(t,r){var o=r.domAPI(r);return o.update(t),function(r){r?(r.css!==t.css||r.media!==t.media||r.sourceMap!==t.sourceMap||r.supports!==t.supports||r.layer!==t.layer)&&o.update(t=r):o.remove()}}(v,n);n.byIndex=a,r.splice(a,0,{identifier:s,updater:u,references:1})}i.push(s)}return i}t.exports=function(t,e){var i=n(t=t||[],e=e||{});return function(t){t=t||[];for(var a=0;a<i.length;a++){var l=o(i[a]);r[l].references--}for(var c=n(t,e),p=0;p<i.length;p++){var s=o(i[p]);0===r[s].references&&(r[s].updater(),r.splice(s,1))}i=c}}},659(t){var r={};t.exports=function(t,o){var n=function(t){if(void 0===r[t]){var o=document.querySelector(t);if(window.HTMLIFrameElement&&o instanceof window.HTMLIFrameElement)try{o=o.contentDocument.head}catch(t){o=null}r[t]=o}return r[t]}(t);if(!n)throw Error("Couldn't find a style target. This probably means that the value for the 'insert' parameter is invalid.");n.appendChild(o)}},540(t){t.exports=function(t){var r=document.createElement("style");return t.setAttributes(r,t.attributes),t.insert(r,t.options),r}},56(t,r,o){t.exports=function(t){var r=o.nc;r&&t.setAttribute("nonce",r)}},825(t){t.exports=function(t){if("u"<typeof document)return{update:function(){},remove:function(){}};var r=t.insertStyleElement(t);return{update:function(o){var n,e,i;n="",o.supports&&(n+="@supports (".concat(o.supports,") {")),o.media&&(n+="@media ".concat(o.media," {")),(e=void 0!==o.layer)&&(n+="@layer".concat(o.layer.length>0?" ".concat(o.layer):""," {")),n+=o.css,e&&(n+="}"),o.media&&(n+="}"),o.supports&&(n+="}"),(i=o.sourceMap)&&"u">typeof btoa&&(n+="\n/*# sourceMappingURL=data:application/json;base64,".concat(btoa(unescape(encodeURIComponent(JSON.stringify(i))))," */")),t.styleTagTransform(n,r,t.options)},remove:function(){var t;null===(t=r).parentNode||t.parentNode.removeChild(t)}}}},113(t){t.exports=function(t,r){if(r.styleSheet)r.styleSheet.cssText=t;else{for(;r.firstChild;)r.removeChild(r.firstChild);r.appendChild(document.createTextNode(t))}}}}]);