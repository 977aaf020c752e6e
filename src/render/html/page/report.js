/* Made by `npm run bundle` from src/render/html/web. It includes these libraries.

d3-array

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-color

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-format

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-hierarchy

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-interpolate

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-scale

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

preact

The MIT License (MIT)

Copyright (c) 2015-present Jason Miller

Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all
copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
SOFTWARE.
*/
"use strict";(()=>{var A,Et,Ji,le,Bn,on,Ot,en,Pt,jn,Un,eo,De=Symbol.for("pv"),an={},sn=[],no=/^m(i|n|o|s|text|space)$/,It=Array.isArray,Dt=sn.slice,de=Object.assign;function me(e){
e&&e.parentNode&&e.remove()}function nn(e,n,t,r,i){var o={type:e,props:n,key:t,ref:r,__k:null,__:null,__b:0,__e:null,__c:null,constructor:De,__v:i||++Et,__i:-1,__u:0};return!i&&A.vnode&&A.
vnode(o),o}function M(e){return e.children}function tn(e,n){this.props=e,this.context=n,this.__g=0}function pe(e,n){if(n!=null){for(var t;n<e.__k.length;n++)if((t=e.__k[n])&&
t.__e)return t.__e;if(typeof e.type!="function"||e.props.__P)return null}return e.__&&pe(e.__,e.__i+1)}function At(e){(8&e.__g||(e.__g|=8,le.push(e),on++))&&Bn==
A.debounceRendering||((Bn=A.debounceRendering)||queueMicrotask)(Ft)}function Ft(){try{for(var e,n,t,r,i,o,a,u=1;le.length;)if(A.__k&&A.__k(),le.length>u&&le.sort(
Ot),e=le.shift(),u=le.length,e&&8&e.__g&&(i=e.__P)&&(r=(n=e.__v).__e,o=[],a=[],(t=de({constructor:De},n)).__v=n.__v+1,A.vnode&&A.vnode(t),Vn(i,t,n,e.__n,i.namespaceURI,
32&n.__u?[r]:null,o,r||pe(n),32&n.__u,a),t.__v=n.__v,t.__.__k[t.__i]=t,Kt(o,t,a),n.__=n.__e=null,t.__e!=r))for(;(t=t.__)&&t.__c&&!t.props.__P;)t.__e=null,t.__k.
some(function(c){return c&&(t.__e=c.__e)})}finally{(on=le.length)&&(Bn||queueMicrotask)(Ft)}}function qt(e,n,t,r,i,o,a,u,c,l,f){var h,m,d,g,x,b,y,p=r.__k||sn;for(It(
n)||(n=[n]),c=to(t,n,p,c,b=n.length),h=0;h<b;h++)(d=t.__k[h])!=null&&(m=~d.__i&&p[d.__i]||an,d.__i=h,y=Vn(e,d,m,i,o,a,u,c,l,f),g=d.__e,(m.ref!=d.ref||8&m.__u)&&
(m.ref&&Gn(m.ref,null,d,m),d.ref&&f.push(d.ref,d.__c||g,d)),x=x||g,!(4&d.__u)||d.__v&&c&&c==m.__e&&typeof d.type=="function"?typeof d.type=="function"&&y!==void 0?
c=y:g&&(c=g.nextSibling):c=Ht(d,c,e,!m.__v),m.__&&(m.__=m.__e=null),d.__u&=-21);return t.__e=x,c}function to(e,n,t,r,i){var o,a,u,c,l,f,h,m,d,g=t.length,x=g,b=0,
y=0,p=e.__k=Array(i);for(o=0;o<i;o++)(a=n[o])!=null&&typeof a!="boolean"&&typeof a!="function"?(typeof a!="object"||a.constructor===String?a=p[o]=nn(null,a):It(
a)?a=p[o]=nn(M,{children:a}):a.constructor===De&&a.__b?a=p[o]=nn(a.type,a.props,a.key,a.ref,a.__v):p[o]=a,c=o+b,a.__=e,a.__b=e.__b+1,u=null,~(l=a.__i=ro(a,t,c,x))&&
(x--,(u=t[l])&&(u.__u|=2)),u&&u.__v?(a.__u|=16,l==c-1?b--:l==c+1?b++:l!=c&&(l>c?b--:b++,y=1)):(~l||(i>g?b--:i<g&&b++),typeof a.type!="function"&&(a.__u|=4))):p[o]=
null;if(y){for(f=[],h=[],o=0;o<i;o++)if((a=p[o])&&16&a.__u){for(b=0,m=f.length;b<m;)f[d=b+m>>1]<a.__i?b=d+1:m=d;f[b]=a.__i,h[o]=b+1}for(b=f.length;o--;)h[o]&&(h[o]==
b?b--:p[o].__u|=4)}if(x)for(o=0;o<g;o++)!(u=t[o])||2&u.__u||(u.__e==r&&(r=pe(u)),Xn(u,u));return r}function Ht(e,n,t,r){var i,o,a,u,c;if(typeof e.type=="functio\
n"){if(e.props.__P)return n;if(i=e.__k)for(o=0;o<i.length;o++)(a=i[o])&&(a.__=e,n=Ht(a,n,t,!1));return n}for(n&&!n.parentNode&&(n=pe(e))&&!n.parentNode&&(n=null),
u=e.__e,c=n;c&&c.nodeType==8;)c=c.nextSibling;for(u!=c&&(!r&&t.moveBefore&&u.parentNode?t.moveBefore(u,n):t.insertBefore(u,n||null)),n=u;(n=n&&n.nextSibling)&&n.
nodeType==8&&!n.data.startsWith("$s"););return n}function ro(e,n,t,r){var i,o=e.key,a=e.type,u=n[t],c=u&&!(2&u.__u);if(u===null&&o==null||c&&o==u.key&&a==u.type)return t;if(r>(c?1:0)){for(i=t-1;i>=0;i--)if((u=
n[i])&&!(2&u.__u)&&o==u.key&&a==u.type)return i;for(i=t+1;i<n.length;i++)if((u=n[i])&&!(2&u.__u)&&o==u.key&&a==u.type)return i}return-1}function Lt(e,n,t){t==null&&
(t=""),n[0]=="-"?e.setProperty(n,t):e[n]=t}function Je(e,n,t,r,i){var o,a;if(n=="style")if(typeof t=="string")e.style.cssText=t;else{if(typeof r=="string"&&(e.style.
cssText=r=""),r)for(n in r)t&&n in t||Lt(e.style,n);if(t)for(n in t)r&&t[n]===r[n]||Lt(e.style,n,t[n])}else if(n[0]=="o"&&n[1]=="n")typeof t!="function"&&(t=null),
(e.__e||(e.__e={}))[n]=t,t&&typeof r=="function"||(a=Un[n]||(Un[n]=io(n)),(e.__a||(e.__a={}))[n]=jn,o=n!=(n=n.replace(Pt,"$1")),(n=n.slice(2))[0]<"a"&&(n=n.toLowerCase()),
t?e.addEventListener(n,a,o):e.removeEventListener(n,a,o));else{if(i=="http://www.w3.org/2000/svg")n=n.replace(/xlink(H|:h)/,"h").replace(/sName$/,"s");else if(n!=
"width"&&n!="height"&&n!="href"&&n!="list"&&n!="form"&&n!="tabIndex"&&n!="download"&&n!="rowSpan"&&n!="colSpan"&&n!="role"&&n!="popover"&&n in e)try{return void(e[n]=
t??"")}catch{}if(typeof t=="function")return;t==null||t===!1&&n[4]!="-"?e.removeAttribute(n):e.setAttribute(n,n=="popover"&&t==1?"":t)}}function io(e){return function(n){
var t=this.__e;if(t){if(t=t[e],n[en]==null)n[en]=jn++;else if(n[en]<this.__a[e])return;return t(A.event?A.event(n):n)}}}function Vn(e,n,t,r,i,o,a,u,c,l){var f,h,
m,d,g,x,b,y,p,_,w,C,k,E,N,S,O,P,R=n.type;if(n.constructor!==De)return null;128&t.__u&&(c=32&t.__u,f=t.__c.__z)&&(n.__u|=c,h=o=[],f.nodeType==8?u=rn(f,o):o.push(
f),u=o[0]||u),(f=A.__b)&&f(n);e:if(typeof R=="function"){m=a.length;try{if(y=n.props,p=(f=R.prototype)&&f.render,_=(f=R.contextType)&&r[f.__c],w=f?_?_.props.value:
f.__:r,(d=t.__c)?(n.__c=d,2&d.__g&&(d.__g|=1)):(p?n.__c=d=new R(y,w):(n.__c=d=new tn(y,w),d.constructor=R,d.render=ao),_&&_.sub(d),d.state||(d.state={}),d.__n=r,
d.__g|=8,d.__h=[],d.__k=[]),p&&(d.__s||(d.__s=d.state),R.getDerivedStateFromProps&&(d.__s==d.state&&(d.__s=de({},d.__s)),de(d.__s,R.getDerivedStateFromProps(y,d.
__s)))),g=d.props,x=d.state,d.__v=n,t.__c){if(y!==g&&p&&!R.getDerivedStateFromProps&&d.componentWillReceiveProps&&d.componentWillReceiveProps(y,w),n.__v==t.__v&&
!(8&d.__g)||!(4&d.__g)&&d.shouldComponentUpdate&&d.shouldComponentUpdate(y,d.__s,w)===!1){n.__v!=t.__v&&(d.props=y,d.state=d.__s,d.__g&=-9),n.__e=t.__e,n.__k=t.
__k,n.__k.some(function(D){D&&(D.__=n)}),sn.push.apply(d.__h,d.__k),d.__k=[],d.__h.length&&a.push(d),u=pe(t);break e}d.componentWillUpdate&&d.componentWillUpdate(
y,d.__s,w),p&&d.componentDidUpdate&&d.__h.push(function(){d.componentDidUpdate(g,x,b)})}else p&&!R.getDerivedStateFromProps&&d.componentWillMount&&d.componentWillMount(),
p&&d.componentDidMount&&d.__h.push(d.componentDidMount);d.context=w,d.props=y,d.__P=e,d.__g&=-5,C=A.__r,k=p?1:25;do d.__g&=-9,C&&C(n),f=d.render(d.props,d.state=
d.__s,d.context);while(8&d.__g&&--k);p&&(sn.push.apply(d.__h,d.__k),d.__k=[]),d.state=d.__s,d.getChildContext&&(r=de({},r,d.getChildContext())),p&&t.__c&&d.getSnapshotBeforeUpdate&&
(b=d.getSnapshotBeforeUpdate(g,x)),E=f&&f.type===M&&f.key==null?f.props.children:f,y.__P&&(f=u,i=(e=y.__P).namespaceURI,c=o=null,t.props&&t.props.__P!=e&&(t.__k.
some(function(D){D&&Xn(D,D)}),t.__k=null),u=t.__k&&pe(t,0)),u=qt(e,E,n,t,r,i,o,a,u,c,l),y.__P&&(n.__e=null,u=f),n.__u&=-161,h&&h.some(me),d.__h.length&&a.push(d),
1&d.__g&&(d.__g&=-4)}catch(D){if(a.length=m,n.__v=null,c||o)if(D&&D.then){if(n.__u|=128|c,o){for(~(O=o.indexOf(u||void 0))||(O=o.length);(P=o[O-1])&&P.nodeType==
8;)O--;for(;O<o.length;O++)if(P=o[O])if(o[O]=null,N){if(P==S)break}else{if(P.nodeType!=8)break;P.data.startsWith("$s")&&(S=rn(N=P))}}if(!N){for(;u&&u.nodeType==
8&&u.nextSibling;)u=u.nextSibling;N=u}(f=rn(N=n.__c.__z||(n.__c.__z=N)))?(n.__e=N,u=f):n.__e=u,u=u&&u.nextSibling}else o&&o.some(me);else n.__e=t.__e;n.__k||(n.
__k=t.__k||[]),n.__k.some(function(B){B&&(B.__=n)}),D&&D.then||zt(n),(f=t.__c)&&f.__v!=n&&((n.__c=f).__v=n),A.__e(D,n,t)}}else u=n.__e=oo(t.__e,n,t,r,i,o,a,c,l,
e);return(f=A.diffed)&&f(n),u}function rn(e,n){if(e&&e.nodeType==8&&e.data.startsWith("$s"))for(var t=1;e=e.nextSibling;){if(e.nodeType==8){if(e.data.startsWith(
"$s"))t++;else if(e.data.startsWith("/$s")&&!--t)return e}n&&n.push(e)}}function zt(e){e&&(e.__c&&(e.__c.__g|=4),e.__k&&e.__k.some(zt))}function Kt(e,n,t){for(var r=0;r<
t.length;)Gn(t[r++],t[r++],t[r++]);A.__c&&A.__c(n,e),e.some(function(i){try{e=i.__h,i.__h=[],e.some(function(o){o.call(i)})}catch(o){A.__e(o,i.__v)}})}function oo(e,n,t,r,i,o,a,u,c,l){
var f,h,m,d,g,x,b,y,p=t.props||an,_=n.props,w=n.type;if(w=="svg"?i="http://www.w3.org/2000/svg":w=="math"?i="http://www.w3.org/1998/Math/MathML":i||(i="http://w\
ww.w3.org/1999/xhtml"),o){for(f=0;f<o.length;f++)if((g=o[f])&&(w?g.localName==w:g.nodeType==3)){e=g,o[f]=null;break}}if(!e){if(y=l.ownerDocument||document,!w)return y.
createTextNode(_);e=y.createElementNS(i,w,_.is?_:l),u&&(A.__m&&A.__m(n,o),u=!1),o=null}if(w){if(l=w=="template"&&e.content||e,o=w=="textarea"&&_.defaultValue!=null?
null:o&&Dt.call(l.childNodes),!u&&o)for(p={},f=0;f<e.attributes.length;f++)p[(g=e.attributes[f]).name]=g.value;for(f in p)g=p[f],f=="dangerouslySetInnerHTML"?m=
g:f=="children"||f in _||f=="value"&&"defaultValue"in _||f=="checked"&&"defaultChecked"in _||Je(e,f,null,g,i);for(f in _)g=_[f],f=="children"?d=g:f=="dangerousl\
ySetInnerHTML"?h=g:f=="value"?x=g:f=="checked"?b=g:u&&typeof g!="function"||p[f]===g||Je(e,f,g,p[f],i);h?(u||m&&(h.__html==m.__html||h.__html==e.innerHTML)||(e.
innerHTML=h.__html),n.__k=[]):(m&&(e.textContent=""),(w=="foreignObject"||i=="http://www.w3.org/1998/Math/MathML"&&no.test(w))&&(i="http://www.w3.org/1999/xhtml"),
qt(l,d,n,t,r,i,o,a,o?o[0]:t.__k&&pe(t,0),u,c),o&&o.some(me)),u&&w!="textarea"||(f="value",w=="progress"&&x==null?e.removeAttribute(f):x==null||x===e[f]&&(w!="pr\
ogress"||x)||Je(e,f,x,p[f],i),f="checked",b!=null&&b!=e[f]&&Je(e,f,b,p[f],i))}else p===_||u&&e.data==_||(e.data=_);return e}function Gn(e,n,t,r){try{typeof e=="\
function"?n?n.__x=e(n)||1:r&&(r=r.__c||r.__e)&&(n=r.__x)&&(r.__x=null,typeof n=="function"?n():e(null)):e.current=n}catch(i){A.__e(i,t)}}function Xn(e,n,t){var r,
i,o,a;if(A.unmount&&A.unmount(e),!(r=e.ref)||r.current&&r.current!=e.__e||Gn(r,null,n,e),r=e.__c){if(r.componentWillUnmount)try{r.componentWillUnmount()}catch(u){
A.__e(u,n)}r.__P=r.__n=null}if(r=e.__k)for(a=0;a<r.length;a++)r[a]&&Xn(r[a],n,typeof e.type!="function"||t&&!e.props.__P);t||((r=e.__c)&&(r=r.__z)&&(i=rn(r,o=[]))&&
(r==e.__e&&o.some(me),me(i),me(r)),me(e.__e)),e.__e=e.__c=e.__=null}function ao(e,n,t){return this.constructor(e,t)}function Wt(e,n){var t,r,i,o;A.__&&A.__(e,n),
n.nodeType==9&&(n=n.documentElement),r=(t=e&&32&e.__u)?null:n.__k,n.__k=nn(M,{children:[e]}),i=[],o=[],Vn(n,n.__k,r||an,an,n.namespaceURI,r?null:n.firstChild?Dt.
call(n.childNodes):null,i,r?r.__e:n.firstChild,t,o),Kt(i,n.__k,o),n.__k.props.children=null}A={__e:function(e,n,t,r){for(var i,o,a;n=n.__;)if((i=n.__c)&&(n=i.__v)&&!(1&i.__g)){i.__g|=4;try{if((a=(o=i.constructor)&&o.getDerivedStateFromError)&&i.setState(
o.getDerivedStateFromError(e)),i.componentDidCatch&&(i.componentDidCatch(e,r||{}),a=1),a&&8&i.__g)return void(i.__g|=2)}catch(u){e=u}}throw on=0,e}},Et=0,Ji=function(e){
return e!=null&&e.constructor===De},tn.prototype.setState=function(e,n){var t=this.__s;t&&t!=this.state||(t=this.__s=de({},this.state)),typeof e=="function"&&(e=
e(de({},t),this.props)),e&&(de(t,e),this.__v&&(n&&this.__k.push(n),At(this)))},tn.prototype.forceUpdate=function(e){this.__v&&(this.__g|=4,e&&this.__h.push(e),At(
this))},tn.prototype.render=M,le=[],on=0,Ot=function(e,n){return e.__v.__b-n.__v.__b},en=Symbol(),Pt=/(PointerCapture)$|Capture$/i,jn=0,Un={},eo=0;var Qt,Q,Bt,Yn=Object.is,un=0,Zt=[],ln=[],F=A,Ut=F.__r,jt=F.diffed,Vt=F.__c,Gt=F.unmount;function cn(e){var n=Qt++;F.__h&&F.__h(Q,n,un||e),un=0;var t=Q.__H||(Q.
__H={__:[],__h:[]});return t.__[n]||(t.__[n]={})}function U(e){return un=1,so(er,e)}function so(e,n,t){var r,i=cn(2);return i.t=e,i.__c||(i.__=[t?t(n):er(void 0,
n),function(o){var a=(i.__N||i.__)[0],u=i.t(a,o);Yn(a,u)||(i.__N=[u,i.__[1]],i.__c.setState({}))}],i.__c=Q,Q.__f||(Q.__f=!0,Q.shouldComponentUpdate=(r=Q.shouldComponentUpdate,
function(o,a,u){var c=this.__H;if(!c)return!0;var l=!1,f=this.props!=o;if(c.__.some(function(m){m.__N&&(l=!0,Yn(m.__[0],m.__N[0])||(f=!0))}),r){var h=r.call(this,
o,a,u);return l?h||f:h}return!l||f}))),i.__}function fn(e,n){var t=cn(3);!F.__s&&Zn(t.__H,n)&&(t.__P=!0,t.__=e,t.u=n,Q.__H.__h.push(t))}function z(e,n){var t=cn(
4);!F.__s&&Zn(t.__H,n)&&(t.__P=!1,t.__=e,t.u=n,Q.__h.push(t))}function Z(e){return un=5,j(function(){return{current:e}},[])}function j(e,n){var t=cn(7);return Zn(t.__H,n)&&(t.__=e(),t.__H=n),t.__}function Jt(e){for(var n,t=[],r=function(){try{Fe(n)}catch(i){e?F.__e(i,{__:(n=n.__P)&&n.__v}):(n.__c=function(){throw i},t.push(n))}};n=ln.shift();)r();ln=t}function uo(){
var e;do for(Jt(1);e=Zt.shift();){var n=e.__H;if(e.__P&&n)try{n.__h.some(Fe),n.__h.some(Qn),n.__h=[]}catch(t){n.__h=[],F.__e(t,e.__v)}}while(ln.length)}F.__k=Jt,
F.__r=function(e){Ut&&Ut(e);var n=e.__c,t=n.__H;t&&(Q==n?n.__h=[]:(t.__h.some(Fe),t.__h.some(Qn)),t.__h=[],t.__.some(function(r){r.__N&&(r.__=r.__N),r.u=r.__N=void 0})),
Q=n,Qt=0},F.diffed=function(e){jt&&jt(e);var n=e.__c;n&&n.__H&&(n.__H.__h.length&&Yt(Zt.push(n)),n.__H.__.some(function(t){t.u&&(t.__H=t.u)})),Q=null},F.__c=function(e,n){
n.some(function(t){try{t.__h.some(Fe),t.__h=t.__h.filter(function(r){return!r.__||Qn(r)})}catch(r){t.__h=[function(){throw r}]}}),Vt&&Vt(e,n)},F.unmount=function(e){
Gt&&Gt(e);var n,t,r=e.__c;r&&r.__H&&(r.__H.__.some(function(i){try{if(i.__P&&i.__c){if(t===void 0){for(t=e.__;t&&(!t.__c||!t.__c.__P);)t=t.__;t=t&&t.__c}i.__P=t,
Yt(ln.push(i))}else Fe(i)}catch(o){n=o}}),r.__H=void 0,n&&F.__e(n,r.__v))};var Xt=typeof requestAnimationFrame=="function";function lo(e){var n=function(){clearTimeout(
t),Xt&&cancelAnimationFrame(r),setTimeout(e)},t=setTimeout(n,35),r=Xt&&requestAnimationFrame(n)}function Yt(e){e!=1&&Bt==F.requestAnimationFrame||((Bt=F.requestAnimationFrame)||
lo)(uo)}function Fe(e){var n=e.__c;typeof n=="function"&&(e.__c=void 0,n())}function Qn(e){e.__c=e.__()}function Zn(e,n){return!e||e.length!=n.length||n.some(function(t,r){
return!Yn(t,e[r])})}function er(e,n){return typeof n=="function"?n(e):n}function nr(e){return JSON.parse(document.getElementById(e)?.textContent??"null")}var v=nr("data"),qe=[...v.processes.keys()].sort((e,n)=>v.processes[e].localeCompare(
v.processes[n],"en",{numeric:!0}));function hn(e){return nr(`detail-${e}`)}var Jn=["ns","\xB5s","ms","s"];function tr(e,n){return Math.max(0,Math.min(n.length-1,Math.floor(Math.log10(Math.abs(e)||1)/3)))}function rr(e,n){let t=tr(e,n);
return`${Number((e/1e3**t).toPrecision(3))} ${n[t]}`.trim()}function q(e){return rr(e,Jn)}function V(e){return e>0?q(e):"n/a"}function He(e){return`${e<0?"-":"+"}${q(
Math.abs(e))}`}function ze(e,n){let t=tr(e,Jn),r=Math.max(0,Math.min(9,Math.ceil(3*t-Math.log10(n))));return`${(e/1e3**t).toFixed(r)} ${Jn[t]}`}function G(e,n){
return rr(e,["","K","M","G","T","P"].map(t=>t+n))}function K(e){return`${(100*e).toFixed(Math.abs(e)<.0995?1:0)}%`}var co=new Intl.NumberFormat("en-US");function L(e){
return co.format(e)}function mn(e){return`0x${e.toString(16).padStart(4,"0")}`}function dn(){let[e,n]=location.hash.split("?"),[,t="",r,i="",o=""]=/^#([a-z]*)(?:-(\d+))?(?:\/([a-z]+)-(.*))?$/.exec(e)??[];return{page:t,number:r?Number(r):null,
part:i,value:new URLSearchParams(`v=${o}`).get("v")??"",settings:Object.fromEntries(new URLSearchParams(n)),scrolled:history.state}}function pn(e,n){let t=new URLSearchParams(
Object.entries(n).flatMap(([r,i])=>i?[[r,i]]:[])).toString();return t?`${e}?${t}`:e}var tt={},et;function ir(){clearTimeout(et),tt={}}function rt(){let e=pn(location.
hash.split("?")[0]||"#",{...dn().settings,...tt});ir(),history.replaceState(scrollY,"",e==="#"?null:e)}function nt(){clearTimeout(et);let n=location.hash;et=setTimeout(
()=>location.hash===n&&rt(),150)}function ve(e,n){z(()=>{Object.assign(tt,n),nt()},[e,JSON.stringify(n)])}function ce(e){rt(),location.hash=e}function or(){let[
e,n]=U(dn);return fn(()=>{let t=()=>{ir(),n(dn())},r=i=>{let o=i.target.closest("a")?.getAttribute("href");o&&rt(),o===location.hash&&n({...dn(),scrolled:null})};
return addEventListener("hashchange",t),addEventListener("click",r),addEventListener("scroll",nt),()=>{removeEventListener("hashchange",t),removeEventListener("\
click",r),removeEventListener("scroll",nt)}},[]),e}var T={kernel:e=>`#kernel-${e}`,sourceLine:(e,n,t)=>pn(`#kernel-${e}/line-${encodeURIComponent(n)}`,{at:t?.toString()}),
instruction:(e,n)=>`#kernel-${e}/at-${n}`,line:e=>`#line-${e}`,rank:e=>`#rank-${e}`,diffRow:e=>`#diff-${e}`,timeline:(e,n)=>`#timeline/${e}-${n}`};var fo=Symbol.for("pv"),ho=0;function s(e,n,t,r,i,o){n||(n={});var a,u,c=n;if("ref"in c&&typeof e!="function")for(u in c={},n)u=="ref"?a=n[u]:c[u]=n[u];var l={type:e,props:c,key:t,ref:a,__k:null,
__:null,__b:0,__e:null,__c:null,constructor:fo,__v:--ho,__i:-1,__u:0};return(i||o)&&(l.__source=i,l.__self=o),A.vnode&&A.vnode(l),l}function $({title:e,children:n}){return s("section",{"aria-label":e,children:[s("h2",{children:e}),n]})}function W({texts:e,tone:n="soft"}){return s(M,{children:e.
map(t=>s("p",{class:n,children:t}))})}function ie({share:e}){return s("span",{class:"bar",children:s("i",{style:{width:`${Math.min(100,100*e)}%`}})})}function gn({
shares:e}){return s("div",{class:"bars",children:e.toSorted((n,t)=>t[1]-n[1]).map(([n,t])=>s(M,{children:[s("span",{children:n.replace(/^the /,"")}),s(ie,{share:t}),
s("span",{class:"number",children:K(t)})]}))})}function I({heads:e,rows:n}){let t=r=>e[r].startsWith("#")?"number":"words";return s("table",{children:[s("thead",
{children:s("tr",{children:e.map((r,i)=>s("th",{class:t(i),children:r.replace(/^#/,"")}))})}),s("tbody",{children:n.map(r=>s("tr",{children:r.map((i,o)=>s("td",
{class:t(o),children:i}))}))})]})}function _n(e){return e.endsWith("-roof")}function Me({rule:e}){return s("span",{class:`tag ${_n(e)?"INF":"OPT"}`,children:e})}
function ke({kind:e}){return s("a",{href:T.kernel(e),children:v.kinds[e].name})}function X({line:e}){return e<0?s(M,{children:"an unknown line"}):s("a",{href:T.
line(e),children:v.lines[e].place})}function oe({process:e}){return s("a",{href:T.rank(e),children:v.processes[e]})}function fe({thing:e,number:n,total:t}){let r=t>
0?`This report has the numbers 0 to ${t-1}.`:"This report has none.";return s("section",{children:s("p",{class:"WRN",role:"alert",children:["There is no such ",
e," as ",n,". ",r]})})}function Se(e,n){let t=Z(null);return z(()=>{n&&(t.current?.scrollIntoView({block:"start"}),t.current?.focus({preventScroll:!0}))},[e,n]),
t}function yn(e){let n=e?.closest(".scroll");if(!e||!n)return;let t=n.querySelector("thead")?.offsetHeight??0,r=e.offsetTop+e.offsetHeight-n.clientHeight;n.scrollTop=
Math.min(e.offsetTop-t,Math.max(n.scrollTop,r))}function it(e){return e.isReal?e.difference>0?"slower":"faster":"soft"}function mo({row:e,route:n,isTarget:t}){let r=Se(n,t),{match:i}=e,[o,a,u,c]=e.cells,l=i&&
i.oldShape!==e.shape?`${i.oldShape} -> ${e.shape}`:e.shape;return s("section",{ref:r,tabIndex:-1,children:[s("h2",{class:"name",children:e.name}),s("p",{class:"\
soft",children:[l," \xB7 launches: ",o," \xB7 each: ",a||"none"," -> ",u||"none",i&&` \xB7 matched by ${i.by}`]}),s("p",{class:`verdict ${it(e)}`,children:[He(e.
difference),": ",c]}),e.details.map(f=>s("p",{children:f})),i?.before&&s("p",{children:["Before: ",i.before]}),i?.after&&s("p",{children:["After: ",i.after]}),s(
"div",{class:"tools",children:[i?.gone.map(f=>s("span",{class:`tag ${_n(f)?"slower":"faster"}`,children:["gone: ",f]})),i?.added.map(f=>s("span",{class:`tag ${_n(
f)?"faster":"slower"}`,children:["new: ",f]}))]}),i&&i.lines.length>0&&s(I,{heads:["#Change","#Old","#New","#Executed","Line","Source"],rows:i.lines}),i&&i.metrics.
length>0&&s(I,{heads:["Metric","Unit","#Old","#New"],rows:i.metrics})]})}function ar({diff:e,route:n}){let[i,o]=U(Number(n.settings.rows)||200);ve(n,{rows:i===200?
"":String(i)});let a=n.page==="diff"?n.number:null,u=new Set([...e.rows.keys()].filter(l=>e.rows[l].match?.deservesDetails??e.rows[l].details.length>0).slice(0,
20));a!==null&&a<e.rows.length&&u.add(a);let c=e.rows.slice(0,i).map((l,f)=>{let[h,m,d,g]=l.cells;return[s("span",{class:it(l),children:He(l.difference)}),s(M,{
children:[s("a",{href:T.diffRow(f),children:l.label}),s("div",{class:"soft",children:l.shape})]}),h,m,d,s("span",{class:it(l),children:g})]});return s(M,{children:[
e.answer.length>0&&s($,{title:"In all",children:e.answer.map((l,f)=>s("p",{class:f===0?"verdict":"",children:l}))}),a!==null&&a>=e.rows.length&&s(fe,{thing:"row",
number:a,total:e.rows.length}),s($,{title:"Kernels",children:[e.matchesNothing&&s("p",{class:"WRN",children:"No kernel matches. Pair them with --pair OLD=NEW."}),
s(I,{heads:["#Change","Kernel","#Launches","#Old, each","#New, each","Result"],rows:c}),c.length<e.rows.length&&s("button",{type:"button",onClick:()=>o(4*i),children:[
"Show more of the ",L(e.rows.length)]})]}),[...u].map(l=>s(mo,{row:e.rows[l],route:n,isTarget:l===a},l))]})}function sr({x:e,tail:n,tip:t}){let r=6*Math.sign(n-t);return s("path",{class:"line",d:`M${e} ${n}V${t}m-5 ${r}l5 ${-r}l5 ${r}`})}function ur({figures:e}){let n=[
[1,"Kernel",""],[107,"L1 and shared",`hit rate ${e.l1_hit}, busy ${e.l1_busy}`],[175,"L2",`hit rate ${e.l2_hit}, busy ${e.l2_busy}`],[243,"DRAM",`busy ${e.dram_busy}`]],
t=[[48,`read ${e.l1_read}`,`written ${e.l1_write}`],[64,`global: ${e.global_loads}`,`global: ${e.global_stores}`],[80,`local: ${e.local_loads}`,`local: ${e.local_stores}`],
[96,`shared: ${e.shared_loads}`,`shared: ${e.shared_stores}`],[160,`read ${e.l2_read}`,`written ${e.l2_write}`],[228,`read ${e.dram_read}`,`written ${e.dram_write}`]];
return s("svg",{viewBox:"0 0 460 275",role:"group","aria-label":"Memory hierarchy",children:[n.map(([r,i,o],a)=>s(M,{children:[s("rect",{class:"box",x:1,y:r,width:458,
height:30,rx:6}),s("text",{class:"strong",x:12,y:r+19,children:i}),s("text",{x:448,y:r+19,"text-anchor":"end",children:o}),a>0&&s(sr,{x:20,tail:r-4,tip:n[a-1][0]+
34}),a>0&&s(sr,{x:240,tail:n[a-1][0]+34,tip:r-4})]})),t.map(([r,i,o])=>s(M,{children:[s("text",{x:32,y:r,children:i}),s("text",{x:252,y:r,children:o})]}))]})}function Ke(e,n){return e==null||n==null?NaN:e<n?-1:e>n?1:e>=n?0:NaN}function po(e,n){return e==null||n==null?NaN:n<e?-1:n>e?1:n>=e?0:NaN}function lr(e){let n,t,
r;e.length!==2?(n=Ke,t=(u,c)=>Ke(e(u),c),r=(u,c)=>e(u)-c):(n=e===Ke||e===po?e:go,t=e,r=e);function i(u,c,l=0,f=u.length){if(l<f){if(n(c,c)!==0)return f;do{let h=l+
f>>>1;t(u[h],c)<0?l=h+1:f=h}while(l<f)}return l}function o(u,c,l=0,f=u.length){if(l<f){if(n(c,c)!==0)return f;do{let h=l+f>>>1;t(u[h],c)<=0?l=h+1:f=h}while(l<f)}
return l}function a(u,c,l=0,f=u.length){let h=i(u,c,l,f-1);return h>l&&r(u[h-1],c)>-r(u[h],c)?h-1:h}return{left:i,center:a,right:o}}function go(){return 0}function _o(e){
return e===null?NaN:+e}var cr=lr(Ke),fr=cr.right,js=cr.left,Vs=lr(_o).center;var Gs=hr(mr),Xs=hr(yo);function hr(e){return function(n,t,r=t){if(!((t=+t)>=0))throw new RangeError("invalid rx");if(!((r=+r)>=0))throw new RangeError("invalid\
 ry");let{data:i,width:o,height:a}=n;if(!((o=Math.floor(o))>=0))throw new RangeError("invalid width");if(!((a=Math.floor(a!==void 0?a:i.length/o))>=0))throw new RangeError(
"invalid height");if(!o||!a||!t&&!r)return n;let u=t&&e(t),c=r&&e(r),l=i.slice();return u&&c?(Re(u,l,i,o,a),Re(u,i,l,o,a),Re(u,l,i,o,a),Ne(c,i,l,o,a),Ne(c,l,i,o,
a),Ne(c,i,l,o,a)):u?(Re(u,i,l,o,a),Re(u,l,i,o,a),Re(u,i,l,o,a)):c&&(Ne(c,i,l,o,a),Ne(c,l,i,o,a),Ne(c,i,l,o,a)),n}}function Re(e,n,t,r,i){for(let o=0,a=r*i;o<a;)
e(n,t,o,o+=r,1)}function Ne(e,n,t,r,i){for(let o=0,a=r*i;o<r;++o)e(n,t,o,o+a,r)}function yo(e){let n=mr(e);return(t,r,i,o,a)=>{i<<=2,o<<=2,a<<=2,n(t,r,i+0,o+0,a),
n(t,r,i+1,o+1,a),n(t,r,i+2,o+2,a),n(t,r,i+3,o+3,a)}}function mr(e){let n=Math.floor(e);if(n===e)return bo(e);let t=e-n,r=2*e+1;return(i,o,a,u,c)=>{if(!((u-=c)>=
a))return;let l=n*o[a],f=c*n,h=f+c;for(let m=a,d=a+f;m<d;m+=c)l+=o[Math.min(u,m)];for(let m=a,d=u;m<=d;m+=c)l+=o[Math.min(u,m+f)],i[m]=(l+t*(o[Math.max(a,m-h)]+
o[Math.min(u,m+h)]))/r,l-=o[Math.max(a,m-f)]}}function bo(e){let n=2*e+1;return(t,r,i,o,a)=>{if(!((o-=a)>=i))return;let u=e*r[i],c=a*e;for(let l=i,f=i+c;l<f;l+=
a)u+=r[Math.min(o,l)];for(let l=i,f=o;l<=f;l+=a)u+=r[Math.min(o,l+c)],t[l]=u/n,u-=r[Math.max(i,l-c)]}}var xo=Array.prototype,Ys=xo.slice;var wo=Math.sqrt(50),vo=Math.sqrt(10),Mo=Math.sqrt(2);function bn(e,n,t){let r=(n-e)/Math.max(0,t),i=Math.floor(Math.log10(r)),o=r/Math.pow(10,i),a=o>=wo?10:o>=
vo?5:o>=Mo?2:1,u,c,l;return i<0?(l=Math.pow(10,-i)/a,u=Math.round(e*l),c=Math.round(n*l),u/l<e&&++u,c/l>n&&--c,l=-l):(l=Math.pow(10,i)*a,u=Math.round(e/l),c=Math.
round(n/l),u*l<e&&++u,c*l>n&&--c),c<u&&.5<=t&&t<2?bn(e,n,t*2):[u,c,l]}function wn(e,n,t){if(n=+n,e=+e,t=+t,!(t>0))return[];if(e===n)return[e];let r=n<e,[i,o,a]=r?
bn(n,e,t):bn(e,n,t);if(!(o>=i))return[];let u=o-i+1,c=new Array(u);if(r)if(a<0)for(let l=0;l<u;++l)c[l]=(o-l)/-a;else for(let l=0;l<u;++l)c[l]=(o-l)*a;else if(a<
0)for(let l=0;l<u;++l)c[l]=(i+l)/-a;else for(let l=0;l<u;++l)c[l]=(i+l)*a;return c}function xn(e,n,t){return n=+n,e=+e,t=+t,bn(e,n,t)[2]}function dr(e,n,t){n=+n,
e=+e,t=+t;let r=n<e,i=r?xn(n,e,t):xn(e,n,t);return(r?-1:1)*(i<0?1/-i:i)}var Qs=ko(Math.random);function ko(e){return function(t,r=0,i=t.length){let o=i-(r=+r);for(;o;){let a=e()*o--|0,u=t[o+r];t[o+r]=t[a+r],t[a+r]=u}return t}}function Ae(e,n,t){e.prototype=n.prototype=t,t.constructor=e}function Ue(e,n){var t=Object.create(e.prototype);for(var r in n)t[r]=n[r];return t}function he(){}
var be=.7,$e=1/be,Ce="\\s*([+-]?\\d+)\\s*",We="\\s*([+-]?(?:\\d*\\.)?\\d+(?:[eE][+-]?\\d+)?)\\s*",ne="\\s*([+-]?(?:\\d*\\.)?\\d+(?:[eE][+-]?\\d+)?)%\\s*",So=/^#([0-9a-f]{3,8})$/,
Ro=new RegExp(`^rgb\\(${Ce},${Ce},${Ce}\\)$`),No=new RegExp(`^rgb\\(${ne},${ne},${ne}\\)$`),Co=new RegExp(`^rgba\\(${Ce},${Ce},${Ce},${We}\\)$`),To=new RegExp(`\
^rgba\\(${ne},${ne},${ne},${We}\\)$`),$o=new RegExp(`^hsl\\(${We},${ne},${ne}\\)$`),Ao=new RegExp(`^hsla\\(${We},${ne},${ne},${We}\\)$`),pr={aliceblue:15792383,
antiquewhite:16444375,aqua:65535,aquamarine:8388564,azure:15794175,beige:16119260,bisque:16770244,black:0,blanchedalmond:16772045,blue:255,blueviolet:9055202,brown:10824234,
burlywood:14596231,cadetblue:6266528,chartreuse:8388352,chocolate:13789470,coral:16744272,cornflowerblue:6591981,cornsilk:16775388,crimson:14423100,cyan:65535,darkblue:139,
darkcyan:35723,darkgoldenrod:12092939,darkgray:11119017,darkgreen:25600,darkgrey:11119017,darkkhaki:12433259,darkmagenta:9109643,darkolivegreen:5597999,darkorange:16747520,
darkorchid:10040012,darkred:9109504,darksalmon:15308410,darkseagreen:9419919,darkslateblue:4734347,darkslategray:3100495,darkslategrey:3100495,darkturquoise:52945,
darkviolet:9699539,deeppink:16716947,deepskyblue:49151,dimgray:6908265,dimgrey:6908265,dodgerblue:2003199,firebrick:11674146,floralwhite:16775920,forestgreen:2263842,
fuchsia:16711935,gainsboro:14474460,ghostwhite:16316671,gold:16766720,goldenrod:14329120,gray:8421504,green:32768,greenyellow:11403055,grey:8421504,honeydew:15794160,
hotpink:16738740,indianred:13458524,indigo:4915330,ivory:16777200,khaki:15787660,lavender:15132410,lavenderblush:16773365,lawngreen:8190976,lemonchiffon:16775885,
lightblue:11393254,lightcoral:15761536,lightcyan:14745599,lightgoldenrodyellow:16448210,lightgray:13882323,lightgreen:9498256,lightgrey:13882323,lightpink:16758465,
lightsalmon:16752762,lightseagreen:2142890,lightskyblue:8900346,lightslategray:7833753,lightslategrey:7833753,lightsteelblue:11584734,lightyellow:16777184,lime:65280,
limegreen:3329330,linen:16445670,magenta:16711935,maroon:8388608,mediumaquamarine:6737322,mediumblue:205,mediumorchid:12211667,mediumpurple:9662683,mediumseagreen:3978097,
mediumslateblue:8087790,mediumspringgreen:64154,mediumturquoise:4772300,mediumvioletred:13047173,midnightblue:1644912,mintcream:16121850,mistyrose:16770273,moccasin:16770229,
navajowhite:16768685,navy:128,oldlace:16643558,olive:8421376,olivedrab:7048739,orange:16753920,orangered:16729344,orchid:14315734,palegoldenrod:15657130,palegreen:10025880,
paleturquoise:11529966,palevioletred:14381203,papayawhip:16773077,peachpuff:16767673,peru:13468991,pink:16761035,plum:14524637,powderblue:11591910,purple:8388736,
rebeccapurple:6697881,red:16711680,rosybrown:12357519,royalblue:4286945,saddlebrown:9127187,salmon:16416882,sandybrown:16032864,seagreen:3050327,seashell:16774638,
sienna:10506797,silver:12632256,skyblue:8900331,slateblue:6970061,slategray:7372944,slategrey:7372944,snow:16775930,springgreen:65407,steelblue:4620980,tan:13808780,
teal:32896,thistle:14204888,tomato:16737095,turquoise:4251856,violet:15631086,wheat:16113331,white:16777215,whitesmoke:16119285,yellow:16776960,yellowgreen:10145074};
Ae(he,Le,{copy(e){return Object.assign(new this.constructor,this,e)},displayable(){return this.rgb().displayable()},hex:gr,formatHex:gr,formatHex8:Lo,formatHsl:Eo,
formatRgb:_r,toString:_r});function gr(){return this.rgb().formatHex()}function Lo(){return this.rgb().formatHex8()}function Eo(){return Rr(this).formatHsl()}function _r(){
return this.rgb().formatRgb()}function Le(e){var n,t;return e=(e+"").trim().toLowerCase(),(n=So.exec(e))?(t=n[1].length,n=parseInt(n[1],16),t===6?yr(n):t===3?new H(
n>>8&15|n>>4&240,n>>4&15|n&240,(n&15)<<4|n&15,1):t===8?vn(n>>24&255,n>>16&255,n>>8&255,(n&255)/255):t===4?vn(n>>12&15|n>>8&240,n>>8&15|n>>4&240,n>>4&15|n&240,((n&
15)<<4|n&15)/255):null):(n=Ro.exec(e))?new H(n[1],n[2],n[3],1):(n=No.exec(e))?new H(n[1]*255/100,n[2]*255/100,n[3]*255/100,1):(n=Co.exec(e))?vn(n[1],n[2],n[3],n[4]):
(n=To.exec(e))?vn(n[1]*255/100,n[2]*255/100,n[3]*255/100,n[4]):(n=$o.exec(e))?wr(n[1],n[2]/100,n[3]/100,1):(n=Ao.exec(e))?wr(n[1],n[2]/100,n[3]/100,n[4]):pr.hasOwnProperty(
e)?yr(pr[e]):e==="transparent"?new H(NaN,NaN,NaN,0):null}function yr(e){return new H(e>>16&255,e>>8&255,e&255,1)}function vn(e,n,t,r){return r<=0&&(e=n=t=NaN),new H(
e,n,t,r)}function ct(e){return e instanceof he||(e=Le(e)),e?(e=e.rgb(),new H(e.r,e.g,e.b,e.opacity)):new H}function je(e,n,t,r){return arguments.length===1?ct(e):
new H(e,n,t,r??1)}function H(e,n,t,r){this.r=+e,this.g=+n,this.b=+t,this.opacity=+r}Ae(H,je,Ue(he,{brighter(e){return e=e==null?$e:Math.pow($e,e),new H(this.r*e,
this.g*e,this.b*e,this.opacity)},darker(e){return e=e==null?be:Math.pow(be,e),new H(this.r*e,this.g*e,this.b*e,this.opacity)},rgb(){return this},clamp(){return new H(
_e(this.r),_e(this.g),_e(this.b),kn(this.opacity))},displayable(){return-.5<=this.r&&this.r<255.5&&-.5<=this.g&&this.g<255.5&&-.5<=this.b&&this.b<255.5&&0<=this.
opacity&&this.opacity<=1},hex:br,formatHex:br,formatHex8:Oo,formatRgb:xr,toString:xr}));function br(){return`#${ge(this.r)}${ge(this.g)}${ge(this.b)}`}function Oo(){
return`#${ge(this.r)}${ge(this.g)}${ge(this.b)}${ge((isNaN(this.opacity)?1:this.opacity)*255)}`}function xr(){let e=kn(this.opacity);return`${e===1?"rgb(":"rgba\
("}${_e(this.r)}, ${_e(this.g)}, ${_e(this.b)}${e===1?")":`, ${e})`}`}function kn(e){return isNaN(e)?1:Math.max(0,Math.min(1,e))}function _e(e){return Math.max(
0,Math.min(255,Math.round(e)||0))}function ge(e){return e=_e(e),(e<16?"0":"")+e.toString(16)}function wr(e,n,t,r){return r<=0?e=n=t=NaN:t<=0||t>=1?e=n=NaN:n<=0&&
(e=NaN),new J(e,n,t,r)}function Rr(e){if(e instanceof J)return new J(e.h,e.s,e.l,e.opacity);if(e instanceof he||(e=Le(e)),!e)return new J;if(e instanceof J)return e;
e=e.rgb();var n=e.r/255,t=e.g/255,r=e.b/255,i=Math.min(n,t,r),o=Math.max(n,t,r),a=NaN,u=o-i,c=(o+i)/2;return u?(n===o?a=(t-r)/u+(t<r)*6:t===o?a=(r-n)/u+2:a=(n-t)/
u+4,u/=c<.5?o+i:2-o-i,a*=60):u=c>0&&c<1?0:a,new J(a,u,c,e.opacity)}function Rn(e,n,t,r){return arguments.length===1?Rr(e):new J(e,n,t,r??1)}function J(e,n,t,r){
this.h=+e,this.s=+n,this.l=+t,this.opacity=+r}Ae(J,Rn,Ue(he,{brighter(e){return e=e==null?$e:Math.pow($e,e),new J(this.h,this.s,this.l*e,this.opacity)},darker(e){
return e=e==null?be:Math.pow(be,e),new J(this.h,this.s,this.l*e,this.opacity)},rgb(){var e=this.h%360+(this.h<0)*360,n=isNaN(e)||isNaN(this.s)?0:this.s,t=this.l,
r=t+(t<.5?t:1-t)*n,i=2*t-r;return new H(ot(e>=240?e-240:e+120,i,r),ot(e,i,r),ot(e<120?e+240:e-120,i,r),this.opacity)},clamp(){return new J(vr(this.h),Mn(this.s),
Mn(this.l),kn(this.opacity))},displayable(){return(0<=this.s&&this.s<=1||isNaN(this.s))&&0<=this.l&&this.l<=1&&0<=this.opacity&&this.opacity<=1},formatHsl(){let e=kn(
this.opacity);return`${e===1?"hsl(":"hsla("}${vr(this.h)}, ${Mn(this.s)*100}%, ${Mn(this.l)*100}%${e===1?")":`, ${e})`}`}}));function vr(e){return e=(e||0)%360,
e<0?e+360:e}function Mn(e){return Math.max(0,Math.min(1,e||0))}function ot(e,n,t){return(e<60?n+(t-n)*e/60:e<180?t:e<240?n+(t-n)*(240-e)/60:n)*255}var Nr=Math.PI/
180,Cr=180/Math.PI,Sn=18,Tr=.96422,$r=1,Ar=.82521,Lr=4/29,Te=6/29,Er=3*Te*Te,Po=Te*Te*Te;function Or(e){if(e instanceof te)return new te(e.l,e.a,e.b,e.opacity);
if(e instanceof ae)return Ir(e);e instanceof H||(e=ct(e));var n=lt(e.r),t=lt(e.g),r=lt(e.b),i=at((.2225045*n+.7168786*t+.0606169*r)/$r),o,a;return n===t&&t===r?
o=a=i:(o=at((.4360747*n+.3850649*t+.1430804*r)/Tr),a=at((.0139322*n+.0971045*t+.7141733*r)/Ar)),new te(116*i-16,500*(o-i),200*(i-a),e.opacity)}function Pr(e,n,t,r){return arguments.length===1?Or(e):new te(e,n,t,r??1)}function te(e,n,t,r){this.l=+e,this.a=+n,this.b=+t,this.opacity=+r}Ae(te,Pr,Ue(he,{brighter(e){
return new te(this.l+Sn*(e??1),this.a,this.b,this.opacity)},darker(e){return new te(this.l-Sn*(e??1),this.a,this.b,this.opacity)},rgb(){var e=(this.l+16)/116,n=isNaN(
this.a)?e:e+this.a/500,t=isNaN(this.b)?e:e-this.b/200;return n=Tr*st(n),e=$r*st(e),t=Ar*st(t),new H(ut(3.1338561*n-1.6168667*e-.4906146*t),ut(-.9787684*n+1.9161415*
e+.033454*t),ut(.0719453*n-.2289914*e+1.4052427*t),this.opacity)}}));function at(e){return e>Po?Math.pow(e,1/3):e/Er+Lr}function st(e){return e>Te?e*e*e:Er*(e-Lr)}
function ut(e){return 255*(e<=.0031308?12.92*e:1.055*Math.pow(e,1/2.4)-.055)}function lt(e){return(e/=255)<=.04045?e/12.92:Math.pow((e+.055)/1.055,2.4)}function Io(e){
if(e instanceof ae)return new ae(e.h,e.c,e.l,e.opacity);if(e instanceof te||(e=Or(e)),e.a===0&&e.b===0)return new ae(NaN,0<e.l&&e.l<100?0:NaN,e.l,e.opacity);var n=Math.
atan2(e.b,e.a)*Cr;return new ae(n<0?n+360:n,Math.sqrt(e.a*e.a+e.b*e.b),e.l,e.opacity)}function Nn(e,n,t,r){return arguments.length===1?Io(e):new ae(e,n,t,r??1)}function ae(e,n,t,r){this.h=+e,this.c=+n,this.l=+t,this.opacity=+r}function Ir(e){if(isNaN(
e.h))return new te(e.l,0,0,e.opacity);var n=e.h*Nr;return new te(e.l,Math.cos(n)*e.c,Math.sin(n)*e.c,e.opacity)}Ae(ae,Nn,Ue(he,{brighter(e){return new ae(this.h,
this.c,this.l+Sn*(e??1),this.opacity)},darker(e){return new ae(this.h,this.c,this.l-Sn*(e??1),this.opacity)},rgb(){return Ir(this).rgb()}}));var Dr=-.14861,ft=1.78277,
ht=-.29227,Cn=-.90649,Be=1.97294,Mr=Be*Cn,kr=Be*ft,Sr=ft*ht-Cn*Dr;function Do(e){if(e instanceof ye)return new ye(e.h,e.s,e.l,e.opacity);e instanceof H||(e=ct(e));
var n=e.r/255,t=e.g/255,r=e.b/255,i=(Sr*r+Mr*n-kr*t)/(Sr+Mr-kr),o=r-i,a=(Be*(t-i)-ht*o)/Cn,u=Math.sqrt(a*a+o*o)/(Be*i*(1-i)),c=u?Math.atan2(a,o)*Cr-120:NaN;return new ye(
c<0?c+360:c,u,i,e.opacity)}function Tn(e,n,t,r){return arguments.length===1?Do(e):new ye(e,n,t,r??1)}function ye(e,n,t,r){this.h=+e,this.s=+n,this.l=+t,this.opacity=
+r}Ae(ye,Tn,Ue(he,{brighter(e){return e=e==null?$e:Math.pow($e,e),new ye(this.h,this.s,this.l*e,this.opacity)},darker(e){return e=e==null?be:Math.pow(be,e),new ye(
this.h,this.s,this.l*e,this.opacity)},rgb(){var e=isNaN(this.h)?0:(this.h+120)*Nr,n=+this.l,t=isNaN(this.s)?0:this.s*n*(1-n),r=Math.cos(e),i=Math.sin(e);return new H(
255*(n+t*(Dr*r+ft*i)),255*(n+t*(ht*r+Cn*i)),255*(n+t*(Be*r)),this.opacity)}}));function zr(e,n,t,r,i){var o=e*e,a=o*e;return((1-3*e+3*o-a)*n+(4-6*o+3*a)*t+(1+3*e+3*o-3*a)*r+a*i)/6}function Fo(e){var n=e.length-1;return function(t){var r=t<=
0?t=0:t>=1?(t=1,n-1):Math.floor(t*n),i=e[r],o=e[r+1],a=r>0?e[r-1]:2*i-o,u=r<n-1?e[r+2]:2*o-i;return zr((t-r/n)*n,a,i,o,u)}}function qo(e){var n=e.length;return function(t){
var r=Math.floor(((t%=1)<0?++t:t)*n),i=e[(r+n-1)%n],o=e[r%n],a=e[(r+1)%n],u=e[(r+2)%n];return zr((t-r/n)*n,i,o,a,u)}}var An=e=>()=>e;function Kr(e,n){return function(t){
return e+t*n}}function Ho(e,n,t){return e=Math.pow(e,t),n=Math.pow(n,t)-e,t=1/t,function(r){return Math.pow(e+r*n,t)}}function gt(e,n){var t=n-e;return t?Kr(e,t>
180||t<-180?t-360*Math.round(t/360):t):An(isNaN(e)?n:e)}function zo(e){return(e=+e)==1?Y:function(n,t){return t-n?Ho(n,t,e):An(isNaN(n)?t:n)}}function Y(e,n){var t=n-
e;return t?Kr(e,t):An(isNaN(e)?n:e)}var Fr=(function e(n){var t=zo(n);function r(i,o){var a=t((i=je(i)).r,(o=je(o)).r),u=t(i.g,o.g),c=t(i.b,o.b),l=Y(i.opacity,o.
opacity);return function(f){return i.r=a(f),i.g=u(f),i.b=c(f),i.opacity=l(f),i+""}}return r.gamma=e,r})(1);function Wr(e){return function(n){var t=n.length,r=new Array(
t),i=new Array(t),o=new Array(t),a,u;for(a=0;a<t;++a)u=je(n[a]),r[a]=u.r||0,i[a]=u.g||0,o[a]=u.b||0;return r=e(r),i=e(i),o=e(o),u.opacity=1,function(c){return u.
r=r(c),u.g=i(c),u.b=o(c),u+""}}}var nu=Wr(Fo),tu=Wr(qo);function Ko(e,n){n||(n=[]);var t=e?Math.min(n.length,e.length):0,r=n.slice(),i;return function(o){for(i=
0;i<t;++i)r[i]=e[i]*(1-o)+n[i]*o;return r}}function Wo(e){return ArrayBuffer.isView(e)&&!(e instanceof DataView)}function Bo(e,n){var t=n?n.length:0,r=e?Math.min(t,e.length):0,i=new Array(r),o=new Array(t),a;for(a=0;a<r;++a)i[a]=Ln(e[a],n[a]);for(;a<t;++a)o[a]=n[a];return function(u){
for(a=0;a<r;++a)o[a]=i[a](u);return o}}function Uo(e,n){var t=new Date;return e=+e,n=+n,function(r){return t.setTime(e*(1-r)+n*r),t}}function ee(e,n){return e=+e,
n=+n,function(t){return e*(1-t)+n*t}}function jo(e,n){var t={},r={},i;(e===null||typeof e!="object")&&(e={}),(n===null||typeof n!="object")&&(n={});for(i in n)i in
e?t[i]=Ln(e[i],n[i]):r[i]=n[i];return function(o){for(i in t)r[i]=t[i](o);return r}}var dt=/[-+]?(?:\d+\.?\d*|\.?\d+)(?:[eE][-+]?\d+)?/g,mt=new RegExp(dt.source,
"g");function Vo(e){return function(){return e}}function Go(e){return function(n){return e(n)+""}}function Xo(e,n){var t=dt.lastIndex=mt.lastIndex=0,r,i,o,a=-1,
u=[],c=[];for(e=e+"",n=n+"";(r=dt.exec(e))&&(i=mt.exec(n));)(o=i.index)>t&&(o=n.slice(t,o),u[a]?u[a]+=o:u[++a]=o),(r=r[0])===(i=i[0])?u[a]?u[a]+=i:u[++a]=i:(u[++a]=
null,c.push({i:a,x:ee(r,i)})),t=mt.lastIndex;return t<n.length&&(o=n.slice(t),u[a]?u[a]+=o:u[++a]=o),u.length<2?c[0]?Go(c[0].x):Vo(n):(n=c.length,function(l){for(var f=0,
h;f<n;++f)u[(h=c[f]).i]=h.x(l);return u.join("")})}function Ln(e,n){var t=typeof n,r;return n==null||t==="boolean"?An(n):(t==="number"?ee:t==="string"?(r=Le(n))?
(n=r,Fr):Xo:n instanceof Le?Fr:n instanceof Date?Uo:Wo(n)?Ko:Array.isArray(n)?Bo:typeof n.valueOf!="function"&&typeof n.toString!="function"||isNaN(n)?jo:ee)(e,
n)}function Br(e,n){return e=+e,n=+n,function(t){return Math.round(e*(1-t)+n*t)}}var qr=180/Math.PI,pt={translateX:0,translateY:0,rotate:0,skewX:0,scaleX:1,scaleY:1};
function Ur(e,n,t,r,i,o){var a,u,c;return(a=Math.sqrt(e*e+n*n))&&(e/=a,n/=a),(c=e*t+n*r)&&(t-=e*c,r-=n*c),(u=Math.sqrt(t*t+r*r))&&(t/=u,r/=u,c/=u),e*r<n*t&&(e=-e,
n=-n,c=-c,a=-a),{translateX:i,translateY:o,rotate:Math.atan2(n,e)*qr,skewX:Math.atan(c)*qr,scaleX:a,scaleY:u}}var $n;function Yo(e){let n=new(typeof DOMMatrix==
"function"?DOMMatrix:WebKitCSSMatrix)(e+"");return n.isIdentity?pt:Ur(n.a,n.b,n.c,n.d,n.e,n.f)}function Qo(e){return e==null||($n||($n=document.createElementNS(
"http://www.w3.org/2000/svg","g")),$n.setAttribute("transform",e),!(e=$n.transform.baseVal.consolidate()))?pt:(e=e.matrix,Ur(e.a,e.b,e.c,e.d,e.e,e.f))}function jr(e,n,t,r){
function i(l){return l.length?l.pop()+" ":""}function o(l,f,h,m,d,g){if(l!==h||f!==m){var x=d.push("translate(",null,n,null,t);g.push({i:x-4,x:ee(l,h)},{i:x-2,x:ee(
f,m)})}else(h||m)&&d.push("translate("+h+n+m+t)}function a(l,f,h,m){l!==f?(l-f>180?f+=360:f-l>180&&(l+=360),m.push({i:h.push(i(h)+"rotate(",null,r)-2,x:ee(l,f)})):
f&&h.push(i(h)+"rotate("+f+r)}function u(l,f,h,m){l!==f?m.push({i:h.push(i(h)+"skewX(",null,r)-2,x:ee(l,f)}):f&&h.push(i(h)+"skewX("+f+r)}function c(l,f,h,m,d,g){
if(l!==h||f!==m){var x=d.push(i(d)+"scale(",null,",",null,")");g.push({i:x-4,x:ee(l,h)},{i:x-2,x:ee(f,m)})}else(h!==1||m!==1)&&d.push(i(d)+"scale("+h+","+m+")")}
return function(l,f){var h=[],m=[];return l=e(l),f=e(f),o(l.translateX,l.translateY,f.translateX,f.translateY,h,m),a(l.rotate,f.rotate,h,m),u(l.skewX,f.skewX,h,
m),c(l.scaleX,l.scaleY,f.scaleX,f.scaleY,h,m),l=f=null,function(d){for(var g=-1,x=m.length,b;++g<x;)h[(b=m[g]).i]=b.x(d);return h.join("")}}}var ru=jr(Yo,"px, ",
"px)","deg)"),iu=jr(Qo,", ",")",")"),Zo=1e-12;function Hr(e){return((e=Math.exp(e))+1/e)/2}function Jo(e){return((e=Math.exp(e))-1/e)/2}function ea(e){return((e=
Math.exp(2*e))-1)/(e+1)}var ou=(function e(n,t,r){function i(o,a){var u=o[0],c=o[1],l=o[2],f=a[0],h=a[1],m=a[2],d=f-u,g=h-c,x=d*d+g*g,b,y;if(x<Zo)y=Math.log(m/l)/
n,b=function(E){return[u+E*d,c+E*g,l*Math.exp(n*E*y)]};else{var p=Math.sqrt(x),_=(m*m-l*l+r*x)/(2*l*t*p),w=(m*m-l*l-r*x)/(2*m*t*p),C=Math.log(Math.sqrt(_*_+1)-_),
k=Math.log(Math.sqrt(w*w+1)-w);y=(k-C)/n,b=function(E){var N=E*y,S=Hr(C),O=l/(t*p)*(S*ea(n*N+C)-Jo(C));return[u+O*d,c+O*g,l*S/Hr(n*N+C)]}}return b.duration=Math.
abs(y)*1e3*n/Math.SQRT2,b}return i.rho=function(o){var a=Math.max(.001,+o),u=a*a,c=u*u;return e(a,u,c)},i})(Math.SQRT2,2,4);function Vr(e){return function(n,t){
var r=e((n=Rn(n)).h,(t=Rn(t)).h),i=Y(n.s,t.s),o=Y(n.l,t.l),a=Y(n.opacity,t.opacity);return function(u){return n.h=r(u),n.s=i(u),n.l=o(u),n.opacity=a(u),n+""}}}var au=Vr(
gt),su=Vr(Y);function Gr(e){return function(n,t){var r=e((n=Nn(n)).h,(t=Nn(t)).h),i=Y(n.c,t.c),o=Y(n.l,t.l),a=Y(n.opacity,t.opacity);return function(u){return n.h=r(u),n.c=i(
u),n.l=o(u),n.opacity=a(u),n+""}}}var uu=Gr(gt),lu=Gr(Y);function Xr(e){return(function n(t){t=+t;function r(i,o){var a=e((i=Tn(i)).h,(o=Tn(o)).h),u=Y(i.s,o.s),
c=Y(i.l,o.l),l=Y(i.opacity,o.opacity);return function(f){return i.h=a(f),i.s=u(f),i.l=c(Math.pow(f,t)),i.opacity=l(f),i+""}}return r.gamma=n,r})(1)}var cu=Xr(gt),
fu=Xr(Y);function na(e){return Math.abs(e=Math.round(e))>=1e21?e.toLocaleString("en").replace(/,/g,""):e.toString(10)}function On(e,n){if(!isFinite(e)||e===0)return null;
var t=(e=n?e.toExponential(n-1):e.toExponential()).indexOf("e"),r=e.slice(0,t);return[r.length>1?r[0]+r.slice(2):r,+e.slice(t+1)]}function Ee(e){return e=On(Math.
abs(e)),e?e[1]:NaN}function ta(e,n){return function(t,r){for(var i=t.length,o=[],a=0,u=e[0],c=0;i>0&&u>0&&(c+u+1>r&&(u=Math.max(1,r-c)),o.push(t.substring(i-=u,
i+u)),!((c+=u+1)>r));)u=e[a=(a+1)%e.length];return o.reverse().join(n)}}function ra(e){return function(n){return n.replace(/[0-9]/g,function(t){return e[+t]})}}
var ia=/^(?:(.)?([<>=^]))?([+\-( ])?([$#])?(0)?(\d+)?(,)?(\.\d+)?(~)?([a-z%])?$/i;function Oe(e){if(!(n=ia.exec(e)))throw new Error("invalid format: "+e);var n;
return new _t({fill:n[1],align:n[2],sign:n[3],symbol:n[4],zero:n[5],width:n[6],comma:n[7],precision:n[8]&&n[8].slice(1),trim:n[9],type:n[10]})}Oe.prototype=_t.prototype;
function _t(e){this.fill=e.fill===void 0?" ":e.fill+"",this.align=e.align===void 0?">":e.align+"",this.sign=e.sign===void 0?"-":e.sign+"",this.symbol=e.symbol===
void 0?"":e.symbol+"",this.zero=!!e.zero,this.width=e.width===void 0?void 0:+e.width,this.comma=!!e.comma,this.precision=e.precision===void 0?void 0:+e.precision,
this.trim=!!e.trim,this.type=e.type===void 0?"":e.type+""}_t.prototype.toString=function(){return this.fill+this.align+this.sign+this.symbol+(this.zero?"0":"")+
(this.width===void 0?"":Math.max(1,this.width|0))+(this.comma?",":"")+(this.precision===void 0?"":"."+Math.max(0,this.precision|0))+(this.trim?"~":"")+this.type};
function oa(e){e:for(var n=e.length,t=1,r=-1,i;t<n;++t)switch(e[t]){case".":r=i=t;break;case"0":r===0&&(r=t),i=t;break;default:if(!+e[t])break e;r>0&&(r=0);break}
return r>0?e.slice(0,r)+e.slice(i+1):e}var Pn;function aa(e,n){var t=On(e,n);if(!t)return Pn=void 0,e.toPrecision(n);var r=t[0],i=t[1],o=i-(Pn=Math.max(-8,Math.
min(8,Math.floor(i/3)))*3)+1,a=r.length;return o===a?r:o>a?r+new Array(o-a+1).join("0"):o>0?r.slice(0,o)+"."+r.slice(o):"0."+new Array(1-o).join("0")+On(e,Math.
max(0,n+o-1))[0]}function Yr(e,n){var t=On(e,n);if(!t)return e+"";var r=t[0],i=t[1];return i<0?"0."+new Array(-i).join("0")+r:r.length>i+1?r.slice(0,i+1)+"."+r.
slice(i+1):r+new Array(i-r.length+2).join("0")}var Qr={"%":(e,n)=>(e*100).toFixed(n),b:e=>Math.round(e).toString(2),c:e=>e+"",d:na,e:(e,n)=>e.toExponential(n),f:(e,n)=>e.
toFixed(n),g:(e,n)=>e.toPrecision(n),o:e=>Math.round(e).toString(8),p:(e,n)=>Yr(e*100,n),r:Yr,s:aa,X:e=>Math.round(e).toString(16).toUpperCase(),x:e=>Math.round(
e).toString(16)};function Zr(e){return e}var Jr=Array.prototype.map,ei=["y","z","a","f","p","n","\xB5","m","","k","M","G","T","P","E","Z","Y"];function sa(e){var n=e.
grouping===void 0||e.thousands===void 0?Zr:ta(Jr.call(e.grouping,Number),e.thousands+""),t=e.currency===void 0?"":e.currency[0]+"",r=e.currency===void 0?"":e.currency[1]+
"",i=e.decimal===void 0?".":e.decimal+"",o=e.numerals===void 0?Zr:ra(Jr.call(e.numerals,String)),a=e.percent===void 0?"%":e.percent+"",u=e.minus===void 0?"\u2212":
e.minus+"",c=e.nan===void 0?"NaN":e.nan+"";function l(h,m){h=Oe(h);var d=h.fill,g=h.align,x=h.sign,b=h.symbol,y=h.zero,p=h.width,_=h.comma,w=h.precision,C=h.trim,
k=h.type;k==="n"?(_=!0,k="g"):Qr[k]||(w===void 0&&(w=12),C=!0,k="g"),(y||d==="0"&&g==="=")&&(y=!0,d="0",g="=");var E=(m&&m.prefix!==void 0?m.prefix:"")+(b==="$"?
t:b==="#"&&/[boxX]/.test(k)?"0"+k.toLowerCase():""),N=(b==="$"?r:/[%p]/.test(k)?a:"")+(m&&m.suffix!==void 0?m.suffix:""),S=Qr[k],O=/[defgprs%]/.test(k);w=w===void 0?
6:/[gprs]/.test(k)?Math.max(1,Math.min(21,w)):Math.max(0,Math.min(20,w));function P(R){var D=E,B=N,we,$t,Ye;if(k==="c")B=S(R)+B,R="";else{R=+R;var Qe=R<0||1/R<0;
if(R=isNaN(R)?c:S(Math.abs(R),w),C&&(R=oa(R)),Qe&&+R==0&&x!=="+"&&(Qe=!1),D=(Qe?x==="("?x:u:x==="-"||x==="("?"":x)+D,B=(k==="s"&&!isNaN(R)&&Pn!==void 0?ei[8+Pn/
3]:"")+B+(Qe&&x==="("?")":""),O){for(we=-1,$t=R.length;++we<$t;)if(Ye=R.charCodeAt(we),48>Ye||Ye>57){B=(Ye===46?i+R.slice(we+1):R.slice(we))+B,R=R.slice(0,we);break}}}
_&&!y&&(R=n(R,1/0));var Ze=D.length+R.length+B.length,re=Ze<p?new Array(p-Ze+1).join(d):"";switch(_&&y&&(R=n(re+R,re.length?p-B.length:1/0),re=""),g){case"<":R=
D+R+B+re;break;case"=":R=D+re+R+B;break;case"^":R=re.slice(0,Ze=re.length>>1)+D+R+B+re.slice(Ze);break;default:R=re+D+R+B;break}return o(R)}return P.toString=function(){
return h+""},P}function f(h,m){var d=Math.max(-8,Math.min(8,Math.floor(Ee(m)/3)))*3,g=Math.pow(10,-d),x=l((h=Oe(h),h.type="f",h),{suffix:ei[8+d/3]});return function(b){
return x(g*b)}}return{format:l,formatPrefix:f}}var En,In,yt;ua({thousands:",",grouping:[3],currency:["$",""]});function ua(e){return En=sa(e),In=En.format,yt=En.
formatPrefix,En}function ni(e){return Math.max(0,-Ee(Math.abs(e)))}function ti(e,n){return Math.max(0,Math.max(-8,Math.min(8,Math.floor(Ee(n)/3)))*3-Ee(Math.abs(
e)))}function ri(e,n){return e=Math.abs(e),n=Math.abs(n)-e,Math.max(0,Ee(n)-Ee(e))+1}function ui(e,n){switch(arguments.length){case 0:break;case 1:this.range(e);break;default:this.range(n).domain(e);break}return this}function la(e){return function(){return e}}function ca(e){return+e}var ii=[0,1];function Pe(e){return e}function bt(e,n){return(n-=e=+e)?function(t){return(t-e)/
n}:la(isNaN(n)?NaN:.5)}function fa(e,n){var t;return e>n&&(t=e,e=n,n=t),function(r){return Math.max(e,Math.min(n,r))}}function ha(e,n,t){var r=e[0],i=e[1],o=n[0],
a=n[1];return i<r?(r=bt(i,r),o=t(a,o)):(r=bt(r,i),o=t(o,a)),function(u){return o(r(u))}}function ma(e,n,t){var r=Math.min(e.length,n.length)-1,i=new Array(r),o=new Array(
r),a=-1;for(e[r]<e[0]&&(e=e.slice().reverse(),n=n.slice().reverse());++a<r;)i[a]=bt(e[a],e[a+1]),o[a]=t(n[a],n[a+1]);return function(u){var c=fr(e,u,1,r)-1;return o[c](
i[c](u))}}function li(e,n){return n.domain(e.domain()).range(e.range()).interpolate(e.interpolate()).clamp(e.clamp()).unknown(e.unknown())}function ci(){var e=ii,
n=ii,t=Ln,r,i,o,a=Pe,u,c,l;function f(){var m=Math.min(e.length,n.length);return a!==Pe&&(a=fa(e[0],e[m-1])),u=m>2?ma:ha,c=l=null,h}function h(m){return m==null||
isNaN(m=+m)?o:(c||(c=u(e.map(r),n,t)))(r(a(m)))}return h.invert=function(m){return a(i((l||(l=u(n,e.map(r),ee)))(m)))},h.domain=function(m){return arguments.length?
(e=Array.from(m,ca),f()):e.slice()},h.range=function(m){return arguments.length?(n=Array.from(m),f()):n.slice()},h.rangeRound=function(m){return n=Array.from(m),
t=Br,f()},h.clamp=function(m){return arguments.length?(a=m?!0:Pe,f()):a!==Pe},h.interpolate=function(m){return arguments.length?(t=m,f()):t},h.unknown=function(m){
return arguments.length?(o=m,h):o},function(m,d){return r=m,i=d,f()}}function da(){return ci()(Pe,Pe)}function pa(e,n,t,r){var i=dr(e,n,t),o;switch(r=Oe(r??",f"),
r.type){case"s":{var a=Math.max(Math.abs(e),Math.abs(n));return r.precision==null&&!isNaN(o=ti(i,a))&&(r.precision=o),yt(r,a)}case"":case"e":case"g":case"p":case"\
r":{r.precision==null&&!isNaN(o=ri(i,Math.max(Math.abs(e),Math.abs(n))))&&(r.precision=o-(r.type==="e"));break}case"f":case"%":{r.precision==null&&!isNaN(o=ni(i))&&
(r.precision=o-(r.type==="%")*2);break}}return In(r)}function ga(e){var n=e.domain;return e.ticks=function(t){var r=n();return wn(r[0],r[r.length-1],t??10)},e.tickFormat=
function(t,r){var i=n();return pa(i[0],i[i.length-1],t??10,r)},e.nice=function(t){t==null&&(t=10);var r=n(),i=0,o=r.length-1,a=r[i],u=r[o],c,l,f=10;for(u<a&&(l=
a,a=u,u=l,l=i,i=o,o=l);f-- >0;){if(l=xn(a,u,t),l===c)return r[i]=a,r[o]=u,n(r);if(l>0)a=Math.floor(a/l)*l,u=Math.ceil(u/l)*l;else if(l<0)a=Math.ceil(a*l)/l,u=Math.
floor(u*l)/l;else break;c=l}return e},e}function se(){var e=da();return e.copy=function(){return li(e,se())},ui.apply(e,arguments),ga(e)}function _a(e,n){e=e.slice();var t=0,r=e.length-1,i=e[t],o=e[r],a;return o<i&&(a=t,t=r,r=a,a=i,i=o,o=a),e[t]=n.floor(i),e[r]=n.ceil(o),e}function oi(e){return Math.
log(e)}function ai(e){return Math.exp(e)}function ya(e){return-Math.log(-e)}function ba(e){return-Math.exp(-e)}function xa(e){return isFinite(e)?+("1e"+e):e<0?0:
e}function wa(e){return e===10?xa:e===Math.E?Math.exp:n=>Math.pow(e,n)}function va(e){return e===Math.E?Math.log:e===10&&Math.log10||e===2&&Math.log2||(e=Math.log(
e),n=>Math.log(n)/e)}function si(e){return(n,t)=>-e(-n,t)}function Ma(e){let n=e(oi,ai),t=n.domain,r=10,i,o;function a(){return i=va(r),o=wa(r),t()[0]<0?(i=si(i),
o=si(o),e(ya,ba)):e(oi,ai),n}return n.base=function(u){return arguments.length?(r=+u,a()):r},n.domain=function(u){return arguments.length?(t(u),a()):t()},n.ticks=
u=>{let c=t(),l=c[0],f=c[c.length-1],h=f<l;h&&([l,f]=[f,l]);let m=i(l),d=i(f),g,x,b=u==null?10:+u,y=[];if(!(r%1)&&d-m<b){if(m=Math.floor(m),d=Math.ceil(d),l>0){
for(;m<=d;++m)for(g=1;g<r;++g)if(x=m<0?g/o(-m):g*o(m),!(x<l)){if(x>f)break;y.push(x)}}else for(;m<=d;++m)for(g=r-1;g>=1;--g)if(x=m>0?g/o(-m):g*o(m),!(x<l)){if(x>
f)break;y.push(x)}y.length*2<b&&(y=wn(l,f,b))}else y=wn(m,d,Math.min(d-m,b)).map(o);return h?y.reverse():y},n.tickFormat=(u,c)=>{if(u==null&&(u=10),c==null&&(c=
r===10?"s":","),typeof c!="function"&&(!(r%1)&&(c=Oe(c)).precision==null&&(c.trim=!0),c=In(c)),u===1/0)return c;let l=Math.max(1,r*u/n.ticks().length);return f=>{
let h=f/o(Math.round(i(f)));return h*r<r-.5&&(h*=r),h<=l?c(f):""}},n.nice=()=>t(_a(t(),{floor:u=>o(Math.floor(i(u))),ceil:u=>o(Math.ceil(i(u)))})),n}function Dn(){
let e=Ma(ci()).domain([1,10]);return e.copy=()=>li(e,Dn()).base(e.base()),ui.apply(e,arguments),e}function fi({curve:{resource:e,current:n,points:t}}){let[r,i,o,a]=[40,330,15,125],u=t[t.length-1][0],c=se([0,u],[r,i]),l=se([0,100],[a,o]),f=t.find(([h])=>h===n)?.[1]??
0;return s("svg",{viewBox:"0 0 340 160",role:"img","aria-label":`Occupancy against ${e}`,children:[[0,50,100].map(h=>s(M,{children:[s("path",{class:"axis",d:`M${r}\
 ${l(h)}H${i}`}),s("text",{x:r-5,y:l(h)+4,"text-anchor":"end",children:[h,"%"]})]})),s("polyline",{class:"line",points:t.map(([h,m])=>`${c(h)},${l(m)}`).join(" ")}),
s("circle",{class:"point",cx:c(n),cy:l(f),r:5}),s("text",{x:r,y:a+15,children:"0"}),s("text",{x:i,y:a+15,"text-anchor":"end",children:L(u)}),s("text",{class:"st\
rong",x:(r+i)/2,y:a+29,"text-anchor":"middle",children:[e,": now ",L(n)]})]})}function Ie(e){return`hsl(${(220+137*e)%360} 55% 30%)`}function hi([e,n]){let t=Math.ceil(Math.log10(e)),r=Math.ceil(Math.log10(n/e)/7);return Array.from({length:Math.floor((Math.log10(n)-t)/r)+1},(i,o)=>10**(t+o*r))}
function mi({name:e,width:n,height:t,peaks:r,bandwidths:i,points:o,children:a}){let[u,c,l,f]=[84,n-12,16,t-38],h=Math.max(...r.map(({value:_})=>_)),m=Math.max(...i.
map(({value:_})=>_)),d=i.flatMap(_=>r.map(w=>w.value/_.value)),g=[...d,...o.map(([_])=>_)],x=Math.min(h/100,...o.map(([,_])=>_/2)),b=Dn([Math.min(...g.map(_=>_/
4),Math.min(...d)/40),6*Math.max(...g)],[u,c]),y=Dn([x,1.5*h],[f,l]),p=180/Math.PI*Math.atan2(y(10)-y(1),b(10)-b(1));return s("svg",{viewBox:`0 0 ${n} ${t}`,role:"\
group","aria-label":e,children:[hi(b.domain()).map(_=>s(M,{children:[s("path",{class:"axis",d:`M${b(_)} ${l}V${f}`}),s("text",{x:b(_),y:f+15,"text-anchor":"midd\
le",children:G(_,"")})]})),hi(y.domain()).map(_=>s(M,{children:[s("path",{class:"axis",d:`M${u} ${y(_)}H${c}`}),s("text",{x:u-5,y:y(_)+4,"text-anchor":"end",children:G(
_,"FLOP/s")})]})),s("text",{x:(u+c)/2,y:t-6,"text-anchor":"middle",children:"FLOP for each byte"}),i.map(({name:_,value:w,isMeasured:C})=>{let k=Math.max(b.domain()[0],
x/w);return s(M,{children:[s("path",{class:C?"line measured":"line",d:`M${b(k)} ${y(k*w)}L${b(h/w)} ${y(h)}`}),!C&&s("text",{class:"roof",transform:`translate(${b(
k)} ${y(k*w)}) rotate(${p})`,x:14,y:-5,children:[_," ",G(w,"B/s")]})]})}),a({x:b,y,left:u,bottom:f}),r.map(({name:_,value:w,isMeasured:C})=>s(M,{children:[s("pa\
th",{class:C?"line measured":"line",d:`M${b(w/m)} ${y(w)}H${c}`}),s("text",{class:"roof",x:c,y:y(w)+(C?13:-5),"text-anchor":"end",children:[_," ",G(w,"FLOP/s")]})]}))]})}
function di({roofline:{name:e,rate:n,peak:t,calibrated:r,levels:i}}){let o=[{name:`${e} peak`,value:t}];r>0&&o.push({name:"calibrated (dashed)",value:r,isMeasured:!0});
let a=i.flatMap(u=>[{name:u.name,value:u.bandwidth},...u.calibrated>0?[{name:u.name,value:u.calibrated,isMeasured:!0}]:[]]);return s(mi,{name:`${e} roofline`,width:460,
height:260,peaks:o,bandwidths:a,points:i.map(({intensity:u})=>[u,n]),children:({x:u,y:c,bottom:l})=>i.map(({name:f,intensity:h},m)=>s(M,{children:[s("circle",{class:"\
point",cx:u(h),cy:c(n),r:5}),s("text",{class:"strong",x:u(h),y:c(n)+(c(n)>l-50?-10-12*m:18+12*m),"text-anchor":"middle",children:["at ",f]})]}))})}function pi({
roofline:{bandwidth:e,peaks:n,points:t}}){let i=Math.max(...Object.values(n))/1e4,o=t.slice(0,1e3),a=o.filter(([,,c])=>c>=i),u=[o.length>a.length&&`${L(o.length-
a.length)} that do next to no arithmetic lie on the bottom edge, as far right of the roof as their bandwidth is below it.`,v.kinds.length>t.length&&`${L(v.kinds.
length-t.length)} have no counters, and so no place.`,t.length>o.length&&`Only the largest ${L(1e3)} are drawn.`];return s(M,{children:[s(mi,{name:"Roofline of \
all kernels",width:900,height:380,bandwidths:[{name:"DRAM",value:e}],peaks:Object.entries(n).map(([c,l])=>({name:c,value:l})),points:[...a.map(([,,c,l])=>[c/l,c]),
[i/e,i]],children:({x:c,y:l})=>o.map(([f,h,m,d])=>{let{name:g,share:x,ns:b}=v.kinds[f],y=Math.max(m,i),p=`${g}: ${V(b)}, ${G(m,"FLOP/s")} ${h}, ${G(d,"B/s")}`;return s(
"a",{href:T.kernel(f),"aria-label":p,children:s("circle",{class:"kind",cx:Math.min(c(y/d),888),cy:l(y),r:3+26*Math.sqrt(x),fill:Ie(f),children:s("title",{children:p})})})})}),
s("p",{class:"soft",children:["Each circle is a kind of launch, sized by its time. ",u.filter(Boolean).join(" ")]})]})}var xt=([,,,,e])=>e,gi=([,,,,,,e])=>e,ka=[{head:"Samples",value:([,,,e])=>e,isShare:!0},{head:"Blame",value:xt,isShare:!0},{head:"Executed",value:gi},{head:"Thr\
eads",value:e=>e[7],text:e=>(e[7]/gi(e)).toFixed(1)},{head:"Global sectors",value:e=>e[8],ideal:e=>e[9]},{head:"Local sectors",value:e=>e[10]},{head:"Shared wav\
efronts",value:e=>e[11],ideal:e=>e[12]}];function Sa({column:e,row:n}){let t=e.value(n);if(t===0)return s("td",{class:"number"});if(e.isShare)return s("td",{class:"\
number",style:{background:`rgb(var(--heat) / ${Math.min(.45,t)})`},children:K(t)});let r=e.ideal?.(n)??0;return s("td",{class:"number",children:[e.text?.(n)??L(
t),r>0&&s("div",{class:t>=1.5*r?"WRN":"soft",children:["ideal ",L(r)]})]})}function _i({title:e,kind:n,rows:t,isMarked:r,target:i}){let o=Z(null);z(()=>{let l=o.
current?.querySelector(".target");l&&o.current&&(o.current.scrollTop=l.offsetTop-o.current.clientHeight/3),yn(l)},[i,t.length]);let a=ka.filter(l=>t.some(f=>l.value(
f)>0)),u=t.some(([l])=>l!==""),c=t.some(([,l])=>l!==null);return s("div",{class:"scroll code",ref:o,tabIndex:0,role:"group","aria-label":e,children:s("table",{children:[
s("thead",{children:s("tr",{children:[c&&s("th",{children:"Address"}),u&&s("th",{children:"Line"}),s("th",{class:"text",children:e}),a.map(({head:l})=>s("th",{class:"\
number",children:l}))]})}),s("tbody",{children:t.map(l=>{let[f,h,m,,,d]=l;return s("tr",{class:`${r(l)?"chosen":""} ${l===i?"target":""}`,children:[h!==null&&s(
"td",{children:s("a",{href:T.instruction(n,h),children:mn(h)})}),u&&s("td",{class:"place",children:h===null?s("a",{href:T.sourceLine(n,f),children:f}):f}),s("td",
{class:"text",children:[m,l===i&&d&&s("div",{class:"soft",children:["Warps here were ",d]})]}),a.map(g=>s(Sa,{column:g,row:l}))]})})})]})})}function yi(e){return e.
reduce((n,t)=>!n||xt(t)>xt(n)?t:n,void 0)}function bi({kind:e,code:n,route:t,suspects:r}){let[o,a]=U(!1),u=Se(t,t.part!==""),c=([,y])=>y!==null&&r.includes(y),l=n.
instructions.filter(([y])=>t.part!=="line"||y===t.value),f=t.part==="at"?n.instructions.find(([,y])=>y===Number(t.value)):l.find(([,y])=>y===Number(t.settings.at??
r[0]))??l.find(c)??yi(l),h=t.part==="line"?t.value:f?.[0]??yi(n.lines)?.[0]??"",m=n.lines.find(([y])=>y===h),d=y=>y===f||h!==""&&y[0]===h,g=f?n.instructions.indexOf(
f):0,x=Math.max(0,g-600/2),b=o?n.instructions:n.instructions.slice(x,x+600);return s("section",{"aria-label":"Source and SASS",ref:u,tabIndex:-1,children:[s("h2",
{children:"Source and SASS"}),s(W,{texts:n.caveats}),t.part!==""&&!m&&!f&&s("p",{class:"WRN",role:"alert",children:"This page does not have that place in the co\
de."}),n.lines.length>0&&s(_i,{title:"Source",kind:e,rows:n.lines,isMarked:d,target:m}),b.length>0&&s(_i,{title:"SASS",kind:e,rows:b,isMarked:d,target:f}),b.length<
n.instructions.length&&s("button",{type:"button",onClick:()=>a(!0),children:["Show all ",L(n.instructions.length)," instructions"]})]})}var Fn=100,vi=[["Kernel","name"],["Share","share"],["Time","ns"],["Count","count"],["Verdict","verdict"]];function xi(e){return e!=="name"&&e!=="verdict"}var wt;
function Ra(){if(wt)return wt;let e=v.kinds.map(({name:n,signature:t,shape:r,work:i,verdict:o,rules:a},u)=>[n,t,r,i,o,...a,...hn(u)?.findings.map(({message:c})=>c)??
[]]);for(let{place:n,kinds:t}of v.lines)for(let[r]of t)e[r].push(n);return wt=e.map(n=>n.join(" ").toLowerCase())}function Na(e,n,t){let r=e.toLowerCase().split(
/\s+/).filter(Boolean),i=[...v.kinds.keys()].filter(u=>r.every(c=>Ra()[u].includes(c))),o=u=>n==="share"?-u:v.kinds[u][n],a=(u,c)=>+(o(u)>o(c))-+(o(u)<o(c));return i.
sort((u,c)=>t?a(c,u):a(u,c))}function wi({settings:e}){return[vi.find(([,t])=>t===e.sort)?.[1]??"share",e.order!=="ascending"]}function Ca({number:e,isChosen:n}){
let t=v.kinds[e];return s("tr",{class:n?"chosen":"",onClick:i=>{i.target.closest("a")||ce(T.kernel(e))},children:[s("td",{class:"words",children:[s("b",{children:s(
ke,{kind:e})}),s("div",{class:"soft",children:[[t.name.includes(t.work)?"":t.work,t.shape].filter(Boolean).join(" \xB7 "),t.line>=0&&s(M,{children:[" \xB7 ",s(X,
{line:t.line})]})]})]}),s("td",{class:"number",children:[K(t.share),s(ie,{share:t.share})]}),s("td",{class:"number",children:V(t.ns)}),s("td",{class:"number",children:L(
t.count)}),s("td",{class:"words",children:[t.rules.length>0&&s(Me,{rule:t.rules[0]})," ",t.verdict]})]})}function Mi({chosen:e,route:n}){let[t,r]=U(n.settings.search??
""),[[i,o],a]=U(wi(n));z(()=>{n.scrolled===null&&!["search","sort","order"].some(N=>N in n.settings)||(r(n.settings.search??""),a(wi(n)))},[n]),ve(n,{search:t,sort:i===
"share"?"":i,order:o?"":"ascending"});let u=j(()=>Na(t,i,o),[t,i,o]),c=()=>Math.max(0,Math.floor(u.indexOf(e)/Fn)),[l,f]=U(c),h=Z(null),m=Z(null),d=Z(-1),g=Z(!1);
z(()=>{g.current=!1},[n]);let x=N=>{f(N),m.current?.scrollTo(0,0)};z(()=>{if(d.current!==e){if(l!==c())return f(c());d.current=e,yn(m.current?.querySelector(".c\
hosen"))}});let b=N=>{g.current=!1,ce(T.kernel(N))};fn(()=>{let N=S=>{if(S.target===h.current||S.ctrlKey||S.metaKey||S.altKey)return;S.key==="/"&&(S.preventDefault(),
h.current?.focus());let O=g.current?-1:u.indexOf(Number(/^#kernel-(\d+)/.exec(location.hash)?.[1]??e)),P={j:O+1,k:O-1}[S.key]??-1;P>=0&&P<u.length&&b(u[P])};return addEventListener(
"keydown",N),()=>removeEventListener("keydown",N)},[u,e]);let y=()=>{g.current=!0,x(0)},p=N=>{r(N),y()},_=N=>{N.key!=="Enter"&&N.key!=="Escape"||(N.key==="Escap\
e"?p(""):u.length>0&&b(u[0]),m.current?.focus({preventScroll:!0}))},w=N=>{a([N,N===i?!o:xi(N)]),y()},C=l*Fn,k=u.slice(C,C+Fn),E=u.length>Fn;return s($,{title:"K\
ernels",children:[s("div",{class:"tools",children:[s("input",{ref:h,type:"search",placeholder:"Search names, lines and findings","aria-label":"Search",value:t,onInput:N=>p(
N.currentTarget.value),onKeyDown:_}),s("span",{class:"soft",role:"status",children:[E&&`${L(C+1)} to ${L(C+k.length)} of `,L(u.length),t&&` of ${L(v.kinds.length)}`,
" kinds of launch."]}),E&&s("button",{type:"button",disabled:l===0,onClick:()=>x(l-1),children:"Earlier"}),E&&s("button",{type:"button",disabled:C+k.length===u.
length,onClick:()=>x(l+1),children:"Later"}),s("span",{class:"soft",children:"Keys: / searches, j and k move."})]}),s("div",{class:"scroll kernels",ref:m,tabIndex:0,
role:"group","aria-label":"Kinds of launch",children:s("table",{children:[s("thead",{children:s("tr",{children:vi.map(([N,S])=>s("th",{class:xi(S)?"number":"wor\
ds","aria-sort":S!==i?"none":o?"descending":"ascending",children:s("button",{type:"button",onClick:()=>w(S),children:N})}))})}),s("tbody",{children:k.map(N=>s(Ca,
{number:N,isChosen:N===e},N))})]})})]})}function Ta({kind:e,finding:n}){let{rule:t,tag:r,gain:i,places:o,offset:a}=n;return s("div",{class:"finding",children:[s("div",{class:`gain ${r}`,children:i!==null&&
s(M,{children:[Math.round(100*i),"%",s("small",{children:n.isLocal?"est. local gain":"est. time saved"})]})}),s("div",{children:[s("div",{class:"tools",children:[
s("span",{class:`tag ${r}`,children:t}),o.map(u=>s("a",{class:"code",href:T.sourceLine(e,u,a),children:u})),a!==null&&s("a",{class:"code",href:T.instruction(e,a),
children:mn(a)})]}),s("p",{children:n.message})]})]})}function $a({detail:e}){let{units:n,sampledStalls:t,countedStalls:r,memory:i,rooflines:o}=e;return s("div",
{class:"cards",children:[n.length>0&&s($,{title:"Throughput, as a share of peak",children:s(gn,{shares:n})}),t.length>0&&s($,{title:"Warp time, from PC samples",
children:s(gn,{shares:t})}),r.length>0&&s($,{title:"Warp time, from counters",children:[s(gn,{shares:r}),t.length>0&&s("p",{class:"soft",children:"Samples and c\
ounters come from different runs of the kernel, and only samples show what a wait was for."})]}),i&&s($,{title:"Memory",children:s(ur,{figures:i})}),o.map(a=>s(
$,{title:`${a.name} roofline: ${G(a.rate,"FLOP/s")}`,children:s(di,{roofline:a})}))]})}function ki({number:e,detail:n}){let t=v.kinds[e];return s("section",{"ar\
ia-label":"The kernel",id:"detail",children:[s("h2",{class:"name",children:t.name}),s("p",{class:"soft",children:[[t.shape,t.work,`${V(t.ns)} in all (${K(t.share)}\
)`,`count: ${L(t.count)}`].filter(Boolean).join(" \xB7 "),n&&` \xB7 the figures are of launch ${n.launch}`]}),s("div",{class:"tools",children:[t.line>=0&&s("spa\
n",{children:["Called from ",s(X,{line:t.line})]}),v.timeline&&s("a",{href:T.timeline("kernel",e),children:"Its launches on the timeline"})]}),s("p",{class:"ver\
dict",children:t.verdict}),n&&n.floor.length>0&&s("p",{children:n.floor.join(" ")}),!n&&s("p",{class:"soft",children:"To keep this file small, only the larger k\
ernels have details. For this one, write the page again with -k and its name."}),n?.missing&&s("p",{class:"WRN",children:["Counters are missing: ",n.missing,"."]}),
s(W,{texts:n?.remarks??[]}),n?.findings.map(r=>s(Ta,{kind:e,finding:r}))]})}function Aa({number:e,route:n}){let t=j(()=>hn(e),[e]);if(!t)return s(ki,{number:e,detail:null});
let r=t.findings.flatMap(({offset:i})=>i??[]);return s(M,{children:[s(ki,{number:e,detail:t}),s(bi,{kind:e,code:t.code,route:n,suspects:r},e),s($a,{detail:t}),t.
occupancy.length>0&&s($,{title:"Theoretical occupancy",children:s("div",{class:"curves",children:t.occupancy.map(i=>s(fi,{curve:i}))})}),s($,{title:"All metrics",
children:[s("p",{class:"soft code",children:v.kinds[e].signature}),t.tables.map(({title:i,rows:o})=>s("details",{children:[s("summary",{children:i}),s(I,{heads:[
"Metric","#Value","Unit"],rows:o})]}))]})]})}function Si({route:e}){let n=e.page==="kernel"?e.number??0:0,t=v.kinds.length;return t===0?s("section",{children:s(
"p",{children:"This report has no launches."})}):s(M,{children:[s(Mi,{chosen:n,route:e}),n<t?s(Aa,{number:n,route:e}):s(fe,{thing:"kernel",number:n,total:t})]})}function La(e){var n=0,t=e.children,r=t&&t.length;if(!r)n=1;else for(;--r>=0;)n+=t[r].value;e.value=n}function Ea(){return this.eachAfter(La)}function Oa(e,n){let t=-1;
for(let r of this)e.call(n,r,++t,this);return this}function Pa(e,n){for(var t=this,r=[t],i,o,a=-1;t=r.pop();)if(e.call(n,t,++a,this),i=t.children)for(o=i.length-
1;o>=0;--o)r.push(i[o]);return this}function Ia(e,n){for(var t=this,r=[t],i=[],o,a,u,c=-1;t=r.pop();)if(i.push(t),o=t.children)for(a=0,u=o.length;a<u;++a)r.push(
o[a]);for(;t=i.pop();)e.call(n,t,++c,this);return this}function Da(e,n){let t=-1;for(let r of this)if(e.call(n,r,++t,this))return r}function Fa(e){return this.eachAfter(
function(n){for(var t=+e(n.data)||0,r=n.children,i=r&&r.length;--i>=0;)t+=r[i].value;n.value=t})}function qa(e){return this.eachBefore(function(n){n.children&&n.
children.sort(e)})}function Ha(e){for(var n=this,t=za(n,e),r=[n];n!==t;)n=n.parent,r.push(n);for(var i=r.length;e!==t;)r.splice(i,0,e),e=e.parent;return r}function za(e,n){
if(e===n)return e;var t=e.ancestors(),r=n.ancestors(),i=null;for(e=t.pop(),n=r.pop();e===n;)i=e,e=t.pop(),n=r.pop();return i}function Ka(){for(var e=this,n=[e];e=
e.parent;)n.push(e);return n}function Wa(){return Array.from(this)}function Ba(){var e=[];return this.eachBefore(function(n){n.children||e.push(n)}),e}function Ua(){
var e=this,n=[];return e.each(function(t){t!==e&&n.push({source:t.parent,target:t})}),n}function*ja(){var e=this,n,t=[e],r,i,o;do for(n=t.reverse(),t=[];e=n.pop();)
if(yield e,r=e.children)for(i=0,o=r.length;i<o;++i)t.push(r[i]);while(t.length)}function qn(e,n){e instanceof Map?(e=[void 0,e],n===void 0&&(n=Xa)):n===void 0&&
(n=Ga);for(var t=new Ve(e),r,i=[t],o,a,u,c;r=i.pop();)if((a=n(r.data))&&(c=(a=Array.from(a)).length))for(r.children=a,u=c-1;u>=0;--u)i.push(o=a[u]=new Ve(a[u])),
o.parent=r,o.depth=r.depth+1;return t.eachBefore(Qa)}function Va(){return qn(this).eachBefore(Ya)}function Ga(e){return e.children}function Xa(e){return Array.isArray(
e)?e[1]:null}function Ya(e){e.data.value!==void 0&&(e.value=e.data.value),e.data=e.data.data}function Qa(e){var n=0;do e.height=n;while((e=e.parent)&&e.height<++n)}
function Ve(e){this.data=e,this.depth=this.height=0,this.parent=null}Ve.prototype=qn.prototype={constructor:Ve,count:Ea,each:Oa,eachAfter:Ia,eachBefore:Pa,find:Da,
sum:Fa,sort:qa,path:Ha,ancestors:Ka,descendants:Wa,leaves:Ba,links:Ua,copy:Va,[Symbol.iterator]:ja};function Za(e){e.x0=Math.round(e.x0),e.y0=Math.round(e.y0),e.x1=Math.round(e.x1),e.y1=Math.round(e.y1)}function vt(e,n,t,r,i){for(var o=e.children,a,u=-1,c=o.length,
l=e.value&&(r-n)/e.value;++u<c;)a=o[u],a.y0=t,a.y1=i,a.x0=n,a.x1=n+=a.value*l}function Ri(){var e=1,n=1,t=0,r=!1;function i(a){var u=a.height+1;return a.x0=a.y0=
t,a.x1=e,a.y1=n/u,a.eachBefore(o(n,u)),r&&a.eachBefore(Za),a}function o(a,u){return function(c){c.children&&vt(c,c.x0,a*(c.depth+1)/u,c.x1,a*(c.depth+2)/u);var l=c.
x0,f=c.y0,h=c.x1-t,m=c.y1-t;h<l&&(l=h=(l+h)/2),m<f&&(f=m=(f+m)/2),c.x0=l,c.y0=f,c.x1=h,c.y1=m}}return i.round=function(a){return arguments.length?(r=!!a,i):r},i.
size=function(a){return arguments.length?(e=+a[0],n=+a[1],i):[e,n]},i.padding=function(a){return arguments.length?(t=+a,i):t},i}function Ja(e,n){this._=e,this.parent=null,this.children=null,this.A=null,this.a=this,this.z=0,this.m=0,this.c=0,this.s=0,this.t=null,this.i=n}Ja.prototype=Object.
create(Ve.prototype);function Ni(e,n,t,r,i){for(var o=e.children,a,u=-1,c=o.length,l=e.value&&(i-t)/e.value;++u<c;)a=o[u],a.x0=n,a.x1=r,a.y0=t,a.y1=t+=a.value*l}var Ci=(1+Math.sqrt(
5))/2;function Ti(e,n,t,r,i,o){for(var a=[],u=n.children,c,l,f=0,h=0,m=u.length,d,g,x=n.value,b,y,p,_,w,C,k;f<m;){d=i-t,g=o-r;do b=u[h++].value;while(!b&&h<m);for(y=
p=b,C=Math.max(g/d,d/g)/(x*e),k=b*b*C,w=Math.max(p/k,k/y);h<m;++h){if(b+=l=u[h].value,l<y&&(y=l),l>p&&(p=l),k=b*b*C,_=Math.max(p/k,k/y),_>w){b-=l;break}w=_}a.push(
c={value:b,dice:d<g,children:u.slice(f,h)}),c.dice?vt(c,t,r,i,x?r+=g*b/x:o):Ni(c,t,r,x?t+=d*b/x:i,o),x-=b,f=h}return a}var al=(function e(n){function t(r,i,o,a,u){
Ti(n,r,i,o,a,u)}return t.ratio=function(r){return e((r=+r)>1?r:1)},t})(Ci);var sl=(function e(n){function t(r,i,o,a,u){if((c=r._squarify)&&c.ratio===n)for(var c,l,f,h,m=-1,d,g=c.length,x=r.value;++m<g;){for(l=c[m],f=l.children,h=l.value=
0,d=f.length;h<d;++h)l.value+=f[h].value;l.dice?vt(l,i,o,a,x?o+=(u-o)*l.value/x:u):Ni(l,i,o,x?i+=(a-i)*l.value/x:a,u),x-=l.value}else r._squarify=c=Ti(n,r,i,o,a,
u),c.ratio=n}return t.ratio=function(r){return e((r=+r)>1?r:1)},t})(Ci);var $i=24,es=.003,Mt=/^(.*?:\d+) (.*)$/;function Ai(e,n){let t=o=>o.line===n?[o]:o.children?.flatMap(t)??[],r=o=>{let a=new Map;for(let u of o.flatMap(c=>c.children??
[])){let c=`${u.line} ${u.kind}`;a.set(c,[...a.get(c)??[],u])}return{...o[0],ns:o.reduce((u,c)=>u+c.ns,0),children:[...a.values()].map(r)}},i=t(e);return{ns:0,children:i.
length>0?[r(i)]:[]}}function Li(e){let n=new Map,t=({line:r,ns:i,children:o=[]},a)=>{let u=a;if(r!==void 0&&r>=0){let c=v.lines[r].place.replace(Mt,"$2"),l=`${c}\
 ${v.lines[r].path}`,f=n.get(l)??{name:c,ns:0,lines:new Map};n.set(l,f),a.includes(l)||(f.ns+=i),f.lines.set(r,(f.lines.get(r)??0)+i),u=[...a,l]}for(let c of o)
t(c,u)};return t(e,[]),[...n.values()].map(({name:r,ns:i,lines:o})=>({name:r,ns:i,line:[...o].reduce((a,u)=>u[1]>a[1]?u:a)[0]})).sort((r,i)=>i.ns-r.ns)}function Ei(e,n){
let t=qn(e).sum(n).sort((i,o)=>(o.value??0)-(i.value??0)),r=[];return Ri()(t).eachBefore(i=>i.depth>0&&i.x1-i.x0>=es&&r.push(i)),r}function Oi({x0:e,x1:n,depth:t}){
return{left:`${100*e}%`,width:`${100*(n-e)}%`,top:`${(t-1)*$i}px`}}function Pi(e){return{height:`${Math.max(0,...e.map(n=>n.depth))*$i}px`}}function Ii({stacks:e}){
let n={name:"",bytes:0,children:[]};for(let{path:r,bytes:i}of e){let o=n;for(let a of r)o.children.at(-1)?.name!==a&&o.children.push({name:a,bytes:0,children:[]}),
o=o.children[o.children.length-1];o.bytes+=i}let t=Ei(n,r=>r.bytes);return s("div",{class:"flame",style:Pi(t),children:t.map(r=>{let i=`${r.data.name.replace(Mt,
"$2 $1")}: ${G(r.value??0,"B")}`;return s("span",{title:i,style:Oi(r),children:i})})})}function Hn({root:e}){let n=j(()=>Ei(e,t=>t.kind===void 0?0:t.ns),[e]);return s(
"div",{class:"flame",style:Pi(n),children:n.map(({data:{line:t=-1,kind:r,ns:i},x0:o,x1:a,depth:u})=>{let l=`${r===void 0?v.lines[t].place.replace(Mt,"$2 $1"):v.
kinds[r].name}: ${q(i)} (${K(a-o)})`,f=Oi({x0:o,x1:a,depth:u});return r===void 0?s("a",{href:T.line(t),title:l,style:f,children:l}):s("a",{href:T.kernel(r),title:l,
class:"kind",style:{...f,background:Ie(r)},children:l})})})}var ue=6,ns=16,xe=22,Ge=44;function Di(e,n,t=0){let[r,i]=[t,e];for(;r<i;){let o=r+i>>1;n(o)?i=o:r=o+1}return r}var kt=class{constructor(n){this.timeline=n;this.
rowsOfLane=n.lanes.map(()=>[]);for(let t=0;t<this.count;++t){let r=this.rowsOfLane[this.lane(t)],i=r.find(o=>this.end(o[o.length-1])<=this.start(t))??r[ns-1];i?
i.push(t):r.push([t]),this.whole[1]=Math.max(this.whole[1],this.end(t))}}timeline;whole=[0,1];rowsOfLane;get count(){return this.timeline.items.length/ue}lane(n){
return this.timeline.items[ue*n]}start(n){return this.timeline.items[ue*n+1]}length(n){return this.timeline.items[ue*n+2]}end(n){return this.start(n)+this.length(
n)}type(n){return this.timeline.items[ue*n+3]}process(n){return this.timeline.lanes[this.lane(n)].process}lines(n){return this.timeline.sites[this.timeline.items[ue*
n+5]]}frames(n){return this.timeline.frames[this.timeline.items[ue*n+5]]??[]}kind(n){return this.type(n)===0||this.type(n)===3?this.timeline.items[ue*n+4]:-1}name(n){
let t=this.kind(n);return t>=0?v.kinds[t].name:this.timeline.names[this.timeline.items[ue*n+4]]}where(n){return[...Array(this.count).keys()].filter(n)}firstFrom(n,t,r=0){
return Di(n.length,i=>this.end(n[i])>=t,r)}nearest(n,t){let r=Math.min(this.firstFrom(n,t),n.length-1);return r>0&&t-this.end(n[r-1])<this.start(n[r])-t?n[r-1]:
n[r]}layOut(n){let t={height:0,labels:[],rows:[],tracks:[]},r=i=>(t.height+=i)-i;for(let i of n){v.processes.length>1&&t.labels.push({top:r(xe+6)+6,text:v.processes[i],
process:i}),this.timeline.lanes.forEach((o,a)=>{if(o.process===i){t.labels.push({top:t.height,text:o.name});for(let u of this.rowsOfLane[a])t.rows.push({top:r(xe),
items:u})}});for(let{name:o,points:a}of this.timeline.tracks.filter(u=>u.process===i)){t.labels.push({top:t.height,text:o,isTrack:!0});let u=a.filter((c,l)=>l%2===
0);t.tracks.push({top:r(Ge),name:o,times:u,values:a.filter((c,l)=>l%2===1)})}}return t}},ts;function zn(e){return ts??=new kt(e)}function Kn({times:e,values:n},[
t,r]){let[i,o]=[0,0];for(let a=Math.max(0,Di(e.length,u=>e[u]>t)-1);a+1<e.length&&e[a]<r;++a){let u=n[a],c=Math.min(e[a+1],r)-Math.max(e[a],t);u===null||c<=0||(i+=
u*c,o+=c)}return 2*o>=r-t?i/o:null}function Fi(e,[n,t]){let{times:r,values:i}=e,o=[[n,r[0]??t]];return i.forEach((a,u)=>{if(a!==null&&u+1<r.length)return;let c=o[o.
length-1],l=[r[u],r[u+1]??t];c[1]===l[0]?c[1]=l[1]:o.push(l)}),o.map(([a,u])=>[Math.max(a,n),Math.min(u,t)]).filter(([a,u])=>a<u)}function Xe([e,n],t){let i=Math.max(n-e,1e4)*(t-1)/2;return[e-i,n+i]}function qi(e,n){return n.reduce((t,r)=>t===null||e.length(r)>e.length(t)?r:t,null)}function Rt(e,n,t){
let r=v.step?.idle.at(t);return e.type(n)===7&&e.name(n)===r?.cause&&(e.lines(n).at(0)??-1)===r.line}function rs(e,n){let t=e.timeline.longestGaps.at(n);if(!t)return;
let r=e.where(a=>e.type(a)===7&&e.process(a)===t.process&&e.start(a)===t.start),i=qi(e,r),o=i===null?[t.start,t.start+t.ns]:[e.start(i),e.end(i)];return{matches:null,
chosen:i,view:Xe(o,3),process:v.processes.length>1?t.process:-1}}function Hi(e,n){let t=is(e,n),[r,i,o]=["from","to","item"].map(a=>Number(n.settings[a]));return r<
i&&(t.view=[r,i]),Number.isInteger(o)&&o<e.count&&(t.chosen=o<0?null:o),t}function is(e,{part:n,value:t}){let r=Number(t),i={matches:null,chosen:null,view:e.whole,
process:-1};if(n==="rank")return{...i,process:r<v.processes.length?r:-1};if(n==="gap")return rs(e,r)??i;let a={kernel:m=>e.kind(m)===r,line:m=>e.lines(m).includes(
r),idle:m=>Rt(e,m,r)}[n];if(!a)return i;let u=e.where(a),c=u.filter(m=>e.type(m)===0),l=c.length>0?u.filter(m=>e.type(m)!==3):u,f=qi(e,c.length>0?c:u),h=n==="id\
le"&&f!==null?Xe([e.start(f),e.end(f)],3):e.whole;return{...i,matches:u,stops:l,chosen:f,view:h}}function Nt({change:e}){let{line:n,kind:t,placeInKernel:r}=e,i=r?T.sourceLine(t,r):T.kernel(t);return s("div",{class:"finding",children:[s("div",{class:"gain OP\
T",children:[Math.round(100*e.share),"%",s("small",{children:"of the step"})]}),s("div",{children:[s("div",{class:"tools",children:[s(Me,{rule:e.rule}),t>=0?s("\
a",{href:i,children:e.place}):s(X,{line:n}),s("b",{children:e.saving}),n>=0&&t>=0&&s("span",{children:["called from ",s(X,{line:n})]}),n>=0&&v.timeline&&s("a",{
href:T.timeline("line",n),children:"On the timeline"})]}),s("p",{children:e.message})]})]})}function os({step:e}){let[n,,...t]=e.overview;return s($,{title:"The\
 step",children:[s("p",{class:"verdict",children:n}),s("div",{class:"parts","aria-hidden":"true",children:e.parts.map(([,r],i)=>s("i",{class:`part-${i}`,style:{
flex:`${r} 0 0`}}))}),s("div",{class:"tools",children:e.parts.map(([r,i],o)=>i>0&&s("span",{children:[s("i",{class:`key part-${o}`})," ",r," ",s("b",{children:q(
i)})," (",K(i/e.ns),")"]}))}),s(W,{texts:[t.join(" ")]}),s(W,{texts:e.notes,tone:"WRN"})]})}function as({row:e}){let n=v.timeline&&zn(v.timeline);return n&&n.where(
r=>Rt(n,r,e)).length>0?s("a",{href:T.timeline("idle",e),children:"The longest"}):s("span",{class:"soft",children:"Too short to draw"})}function ss({step:e}){let t=e.
idle.slice(0,8).map(({cause:r,line:i,ns:o,gaps:a},u)=>[s(M,{children:[q(o),s(ie,{share:o/e.ns})]}),r,s(X,{line:i}),L(a),s(as,{row:u})]);return s($,{title:"Why t\
he GPU idles",children:s(I,{heads:["#Time","Cause","Line","#Gaps","Timeline"],rows:t})})}function us({root:e}){let t=Li(e).slice(0,12).map(({name:r,line:i,ns:o})=>[
r,q(o),K(o/e.ns),s(X,{line:i})]);return s($,{title:"GPU time by function",children:[s(I,{heads:["Function","#GPU time","#Share","Its costliest line"],rows:t}),s(
"p",{class:"soft",children:"A function's time includes that of all that it calls."})]})}function zi(){let{step:e,flame:n,roofline:t}=v;return s(M,{children:[e&&
s(os,{step:e}),e&&s($,{title:"Changes, by what each would save",children:[e.changes.map(r=>s(Nt,{change:r})),e.changes.length===0&&s("p",{children:"No change wo\
uld save 1% of the step."}),s(W,{texts:e.outlook})]}),n&&s($,{title:"GPU time by your code",children:s(Hn,{root:n})}),e&&e.idle.length>0&&s(ss,{step:e}),n&&s(us,
{root:n}),t&&s($,{title:"Roofline",children:s(pi,{roofline:t})})]})}function ls({line:e}){return e.text.length===0?s("p",{class:"soft",children:["The text of ",e.path," is not here. Write the page in the run itself, or keep it i\
n the report with --import-source yes."]}):s("table",{class:"code","aria-label":"Source",children:s("tbody",{children:e.text.map(([n,t])=>s("tr",{class:n===e.number?
"chosen":"",children:[s("td",{class:"number",children:n}),s("td",{class:"text",children:t})]}))})})}function Ki(e,n){return(e.children??[]).flatMap(t=>t.line===
n?[e.line??-1]:Ki(t,n))}function cs({number:e}){let t=v.lines[e],{flame:r}=v,i=j(()=>r&&Ai(r,e),[r,e]),o=[...new Set(r?Ki(r,e):[])].filter(f=>f>=0),a=t.kinds.toSorted(
([,f],[,h])=>h-f),u=a.reduce((f,[,h])=>f+h,0),c=a.reduce((f,[,,h])=>f+h,0),l=a.slice(0,200).map(([f,h,m])=>{let{work:d,rules:g,verdict:x}=v.kinds[f];return[s(M,
{children:[s(ke,{kind:f}),s("div",{class:"soft",children:d})]}),V(h),L(m),s(M,{children:[g.length>0&&s(Me,{rule:g[0]})," ",x]})]});return s(M,{children:[s("sect\
ion",{"aria-label":"The line",children:[s("h2",{class:"name",children:t.place}),s("div",{class:"tools",children:[s("span",{class:"soft",children:t.path}),v.timeline&&
s("a",{href:T.timeline("line",e),children:"Its work on the timeline"}),o.map(f=>s("span",{children:["Called from ",s(X,{line:f})]}))]}),s("p",{class:"verdict",children:c>
0?`${L(c)} launches take ${V(u)}, here and in what this line calls.`:"It launches no kernel."}),s(ls,{line:t}),v.step?.changes.filter(f=>f.line===e).map(f=>s(Nt,
{change:f}))]}),c>0&&s($,{title:"Its kernels",children:[s(I,{heads:["Kernel","#Time","#Count","Verdict"],rows:l}),a.length>l.length&&s("p",{class:"soft",children:[
"These are the largest of ",L(a.length)," kinds."]})]}),u>0&&i&&s($,{title:"GPU time below it",children:s(Hn,{root:i})})]})}function Wi({number:e}){let n=v.lines.
length;return e!==null&&e<n?s(cs,{number:e}):s(fe,{thing:"line",number:e,total:n})}function fs({samples:e,momentNs:n}){let[t,r,i,o]=[70,740,15,195],a=se([e[0][0],Math.max(n,e[e.length-1][0],e[0][0]+1)],[t,r]),u=se([0,Math.max(1,...e.map(([,l,f])=>Math.
max(l,f)))],[o,i]).nice(4),c=l=>`M${t} ${o}${e.map(f=>`H${a(f[0])}V${u(f[l])}`).join("")}H${r}`;return s(M,{children:[s("svg",{viewBox:"0 0 780 220",role:"img",
"aria-label":"Memory over the run",children:[u.ticks(4).map(l=>s(M,{children:[s("path",{class:"axis",d:`M${t} ${u(l)}H${r}`}),s("text",{x:t-5,y:u(l)+4,"text-anc\
hor":"end",children:G(l,"B")})]})),a.ticks(6).map(l=>s("text",{x:a(l),y:o+17,"text-anchor":"middle",children:q(l)})),s("path",{class:"line measured",d:c(2)}),s(
"path",{class:"line",d:c(1)}),s("circle",{class:"point",cx:a(n),cy:o,r:5})]}),s("p",{class:"soft",children:"The solid line is the program's live memory, and the\
 dashed one all that is in use on the GPU. The dot is the moment that the tables are of."})]})}function Bi({memory:e}){let[t,...r]=e.overview,i=a=>[s(M,{children:[
G(a,"B"),s(ie,{share:a/e.usedBytes})]}),K(a/e.usedBytes)],o=e.lines.slice(0,30).map(([a,u,c,l])=>[...i(c),L(l),u,a||"an unknown line"]);return s(M,{children:[s(
$,{title:"Memory",children:[s("p",{class:"verdict",children:t}),r.map(a=>s("p",{children:a})),s(I,{heads:["#Size","#Share","Part"],rows:e.parts.map(([a,u])=>[...i(
u),a])}),s(W,{texts:e.notes})]}),e.changes.length>0&&s($,{title:"Changes",children:e.changes.map(({heading:a,message:u})=>s(M,{children:[s("p",{children:s("b",{
children:a})}),s("p",{children:u})]}))}),e.samples.length>0&&s($,{title:"Over the run",children:s(fs,{...e})}),e.stacks.length>0&&s($,{title:"By your code",children:s(
Ii,{stacks:e.stacks})}),o.length>0&&s($,{title:"The largest lines",children:s(I,{heads:["#Size","#Share","#Blocks","Holds","Allocated at"],rows:o})})]})}function ji({kind:e,name:n}){return s("a",{href:T.kernel(e),children:n})}function hs({ranks:e,process:n,route:t}){let r=Se(t,!0),i=a=>a.times[n]-a.median,o=e.kernels.
filter(({times:a})=>a.length>0).sort((a,u)=>Math.abs(i(u))-Math.abs(i(a)));return s("section",{"aria-label":"The rank",ref:r,tabIndex:-1,children:[s("h2",{class:"\
name",children:v.processes[n]}),v.timeline&&s("p",{children:s("a",{href:T.timeline("rank",n),children:"Its lanes on the timeline"})}),s(I,{heads:["Kernel","#Her\
e","#Median","#Difference"],rows:o.map(a=>[ji(a),V(a.times[n]),V(a.median),He(i(a))])})]})}function Ui({title:e,kernels:n,last:t}){let r=n.map(i=>[ji(i),i.ranks,
...[i.least,i.median,i.most].map(V),K((i.most-i.least)/Math.max(i.median,1)),s(oe,{process:i.straggler})]);return r.length>0&&s($,{title:e,children:s(I,{heads:[
"Kernel","#Ranks","#Least","#Median","#Most","#Spread",t],rows:r})})}function Vi({ranks:e,route:n}){let t=v.processes.length,r=Math.max(1,...e.compute),i=n.page===
"rank"?n.number:null;return s(M,{children:[s($,{title:"Ranks",children:[e.stragglers.map(([o,a])=>s("p",{class:"verdict",children:["Straggler: ",s(oe,{process:o}),
": ",a,"."]})),e.stragglers.length===0&&s("p",{class:"verdict",children:"No rank stands out."}),s("p",{class:"soft",children:"Each rank's time in kernels other \
than collectives:"}),s("div",{class:"bars columns",children:qe.map(o=>s(M,{children:[s(oe,{process:o}),s(ie,{share:e.compute[o]/r}),s("span",{class:"number",children:V(
e.compute[o])})]}))})]}),i!==null&&(i<t?s(hs,{ranks:e,process:i,route:n}):s(fe,{thing:"rank",number:i,total:t})),s(Ui,{title:"Compute kernels: each rank's total\
 time",kernels:e.kernels.filter(o=>!o.isCollective),last:"Slowest"}),s(Ui,{title:"Collectives: their time includes waiting, so the straggler has the shortest",kernels:e.
kernels.filter(o=>o.isCollective),last:"Last to arrive"})]})}var ms={0:"",3:"",1:"#0e6f7a",2:"#57617a",4:"#7a4fb0",5:"#8a5a00",6:"#6b6b6b",7:"#b3391c"},Ct=class{constructor(n,t,r){this.pen=n;this.width=t;this.scene=r;this.
perPixel=(r.view[1]-r.view[0])/t}pen;width;scene;perPixel;x(n){return Math.max(-1,Math.min(this.width+1,(n-this.scene.view[0])/this.perPixel))}timeAt(n){return this.
scene.view[0]+n*this.perPixel}colour(n){return getComputedStyle(this.pen.canvas).getPropertyValue(n)}row({top:n,items:t}){let{pen:r}=this,{items:i,view:o}=this.
scene,a=r.globalAlpha;for(let u=i.firstFrom(t,o[0]);u<t.length&&i.start(t[u])<=o[1];){let c=t[u],l=this.x(i.start(c)),f=this.x(i.end(c))-l;r.globalAlpha=i.type(
c)===7&&f<1?a*Math.max(.15,f):a,r.fillStyle=ms[i.type(c)]||Ie(i.kind(c)),r.fillRect(l,n+1,Math.max(1,f-.5),xe-3),f>36&&(r.fillStyle=a<1?this.colour("--ink"):"#f\
ff",r.globalAlpha=1,r.fillText(i.name(c).slice(0,(f-6)/6.5),l+4,n+15,f-8)),u=i.firstFrom(t,this.timeAt(Math.floor(l+f)+1),u+1)}r.globalAlpha=a}track(n){let{pen:t}=this,
[r,i]=[n.top+5,n.top+Ge-3];t.fillStyle=this.colour("--rule");for(let u of[r,i])t.fillRect(0,u,this.width,1);t.fillStyle=this.colour("--accent");for(let u=0;u<this.
width;++u){let c=Kn(n,[this.timeAt(u),this.timeAt(u+1)]);c!==null&&t.fillRect(u,i,1,(r-i)*Math.min(c,100)/100)}let[o,a]=[this.colour("--rule"),this.colour("--in\
k")];for(let[u,c]of Fi(n,this.scene.view)){let l=this.x(c)-this.x(u);t.fillStyle=o,t.fillRect(this.x(u),r,l,i-r),t.fillStyle=a,l>50&&t.fillText("no data",this.x(
u)+l/2-20,i-14)}}overlays(){let{pen:n}=this,{items:t,layout:r,chosen:i,measured:o}=this.scene,a=i===null?void 0:r.rows.find(u=>u.items.includes(i));if(i!==null&&
a){let u=this.x(t.start(i));n.strokeStyle=this.colour("--ink"),n.lineWidth=2,n.strokeRect(u-1,a.top,this.x(t.end(i))-u+2,xe-1)}o&&(n.globalAlpha=.2,n.fillStyle=
this.colour("--accent"),n.fillRect(this.x(o[0]),0,this.x(o[1])-this.x(o[0]),r.height))}};function Gi(e,n){let t=e.clientWidth;e.width=t*devicePixelRatio,e.height=
n.layout.height*devicePixelRatio;let r=e.getContext("2d");if(!r||t===0)return;r.scale(devicePixelRatio,devicePixelRatio),r.font="11px system-ui, sans-serif";let i=new Ct(
r,t,n);r.globalAlpha=n.marked?.25:1;for(let o of n.layout.rows)i.row(o);r.globalAlpha=1;for(let o of n.marked??[])i.row(o);for(let o of n.layout.tracks)i.track(
o);i.overlays()}function ds({items:e,layout:{rows:n},view:t,chosen:r},i){let o=r===null?-1:n.findIndex(c=>c.items.includes(r));if(r===null||o<0)return n.length>0?e.nearest(n[0].
items,t[0]):void 0;let a=n[o].items;if(i==="ArrowLeft"||i==="ArrowRight")return a[a.indexOf(r)+(i==="ArrowLeft"?-1:1)];let u=n[o+(i==="ArrowUp"?-1:1)];return u&&
e.nearest(u.items,e.start(r))}function ps(e,n,t){let{items:r,view:i,chosen:o}=n,a=h=>t.setView([i[0]+h*(i[1]-i[0]),i[1]+h*(i[1]-i[0])]),u=()=>t.choose(ds(n,e.key)??
o,!0),c=()=>{o!==null&&r.kind(o)>=0?ce(T.kernel(r.kind(o))):o!==null&&r.lines(o).length>0&&ce(T.line(r.lines(o)[0]))},l={w:()=>t.zoom(.5),"+":()=>t.zoom(.5),"=":()=>t.
zoom(.5),s:()=>t.zoom(2),"-":()=>t.zoom(2),a:()=>a(-.2),d:()=>a(.2),f:t.fitChosen,0:()=>t.setView(r.whole),ArrowLeft:u,ArrowRight:u,ArrowUp:u,ArrowDown:u,Enter:c,
Escape:()=>t.choose(null,!1)},f=e.ctrlKey||e.metaKey||e.altKey?void 0:l[e.key];f&&e.preventDefault(),f?.()}function Xi({scene:e,controls:n}){let{items:t,layout:r,
view:i,marked:o,chosen:a,measured:u}=e,c=Z(null),l=Z(null);z(()=>{let p=c.current;if(!p)return;let _=()=>Gi(p,{items:t,layout:r,view:i,marked:o,chosen:a,measured:u});
return _(),addEventListener("resize",_),addEventListener("themechange",_),()=>{removeEventListener("resize",_),removeEventListener("themechange",_)}},[t,r,i,o,a,
u]),z(()=>{let p=_=>{(_.key.length===1&&!(_.target instanceof HTMLSelectElement)||_.target===c.current)&&ps(_,e,n)};return addEventListener("keydown",p),()=>removeEventListener(
"keydown",p)});let f=()=>(i[1]-i[0])/(c.current?.clientWidth??1),h=p=>{let _=p.currentTarget.getBoundingClientRect();return{x:p.clientX-_.left,y:p.clientY-_.top,
at:i[0]+(p.clientX-_.left)*f()}},m=p=>{let{y:_,at:w}=h(p),C=r.rows.find(({top:N})=>N<=_&&_<N+xe),k=C?t.nearest(C.items,w):-1,E=3*f();return k>=0&&t.start(k)-E<=
w&&w<=t.end(k)+E?k:null},d=p=>{let{y:_,at:w}=h(p),C=m(p),k=r.tracks.find(({top:N})=>N<=_&&_<N+Ge);if(C!==null)return`${t.name(C)}${t.length(C)>0?`: ${q(t.length(
C))}`:""}`;if(!k)return"";let E=Kn(k,[w,w+f()]);return`${k.name} at ${ze(w,f())}: ${E===null?"no data":`${E.toFixed(0)}% of peak`}`},g=p=>{p.button===0&&(l.current=
{x:h(p).x,view:i,measures:p.shiftKey,hasMoved:!1},c.current?.setPointerCapture(p.pointerId))},x=p=>{let w=l.current;if(!w)return n.setPointed(d(p));let{x:C,at:k}=h(
p);if(w.hasMoved||=Math.abs(C-w.x)>3,!w.hasMoved)return;let E=(C-w.x)*f();w.measures?n.setMeasured([Math.min(k,k-E),Math.max(k,k-E)]):n.setView([w.view[0]-E,w.view[1]-
E])},b=p=>{l.current?.hasMoved===!1&&n.choose(m(p),!1),l.current=null},y=p=>{let _=Math.abs(p.deltaX)>Math.abs(p.deltaY);!p.ctrlKey&&!p.metaKey&&!_||(p.preventDefault(),
_?n.setView([i[0]+p.deltaX*f(),i[1]+p.deltaX*f()]):n.zoom(Math.exp(Math.max(-.5,Math.min(.5,p.deltaY/100))),h(p).at))};return s("div",{class:"lanes",style:{height:`${r.
height}px`},children:[s("div",{class:"labels",children:r.labels.map(({top:p,text:_,process:w,isTrack:C})=>s("div",{class:w!==void 0?"rank":C?"track":"",style:{top:`${p}\
px`},title:_,children:[w===void 0?s("span",{children:_}):s(oe,{process:w}),C&&s("small",{children:["100%",s("br",{}),"0"]})]}))}),s("canvas",{ref:c,tabIndex:0,role:"\
application","aria-label":"Timeline","aria-describedby":"timeline-keys",onPointerDown:g,onPointerMove:x,onPointerUp:b,onPointerCancel:()=>l.current=null,onPointerLeave:()=>n.
setPointed(""),onWheel:y})]})}var Tt=32;function Yi(e,[n,t]){let i=Math.min(Math.max(t-n,100),e[1]-e[0]),o=Math.max(e[0],Math.min(n,e[1]-i));return[o,o+i]}function gs({view:e}){let n=se(e,[0,
100]),t=n.ticks(innerWidth<1e3?4:7);return s("div",{class:"ruler","aria-hidden":"true",children:t.filter(r=>n(r)<92).map(r=>s("span",{style:{left:`${n(r)}%`},children:r===
0?"0":ze(r,t[1]-t[0]||1)}))})}function _s({items:e,item:n}){let[t,r,i]=[e.kind(n),e.length(n),e.lines(n).at(0)],o=e.type(n),a=e.timeline.longestGaps.find(u=>u.start===
e.start(n)&&u.process===e.process(n));return s(M,{children:[o===7&&"Idle: ",o===3&&"The launch of ",s("b",{children:t>=0?s(ke,{kind:t}):e.name(n)}),r>0&&`, ${q(
r)}`,o===7&&a&&a.ns>r&&` of a gap of ${q(a.ns)}`,", at ",ze(e.start(n),1e3),i!==void 0&&s(M,{children:[" \xB7 ",s(X,{line:i})]}),i===void 0&&o===7&&s(M,{children:[
" \xB7 ",e.frames(n).length>0?`In ${e.frames(n).join(", from ")}`:"The report has no frames for it"]}),v.processes.length>1&&s(M,{children:[" \xB7 ",s(oe,{process:e.
process(n)})]})]})}function ys({items:e,processes:n}){let{longestGaps:r}=e.timeline,i=v.processes.length>1,o=[...r.entries()].filter(([,a])=>n.includes(a.process)).
sort(([,a],[,u])=>u.ns-a.ns).slice(0,10).map(([a,u])=>[s("a",{href:T.timeline("gap",a),children:q(u.ns)}),q(u.start),u.cause,s(X,{line:u.line}),u.after,u.before,
...i?[s(oe,{process:u.process})]:[]]);return o.length>0&&s($,{title:"The longest gaps",children:[s(I,{heads:["#Idle","#At","Cause","Line","Work before it","Work\
 after it",...i?["Rank"]:[]],rows:o}),s("p",{class:"soft",children:"These lengths leave out what warpscope's own work added. Other gaps are drawn as they were t\
raced."})]})}function Qi({timeline:e,route:n}){let t=zn(e),r=j(()=>Hi(t,n),[t,n]),[i,o]=U(Yi(t.whole,r.view)),[a,u]=U(r.chosen),[c,l]=U(null),[f,h]=U(""),m=S=>o(
Yi(t.whole,S));z(()=>{m(r.view),u(r.chosen),l(null),scrollTo(0,0)},[r]);let d=i[0]===t.whole[0]&&i[1]===t.whole[1],g=n.part!=="",[x,b]=i.map(S=>d&&!g?"":String(
Math.round(S))),y={from:x,to:b,item:a===null&&!g?"":String(a??-1)};ve(n,y);let p=j(()=>r.process<0?qe.slice(0,Tt):[r.process],[r.process]),_=j(()=>t.layOut(p),[
t,p]),w=j(()=>{let S=new Set(r.matches);return r.matches&&_.rows.map(({top:O,items:P})=>({top:O,items:P.filter(R=>S.has(R))}))},[_,r]),C=S=>[t.start(S),t.end(S)],
k={setView:m,setMeasured:l,setPointed:h,zoom(S,O){let P=a!==null&&t.start(a)>=i[0]&&t.start(a)<=i[1],R=O??(P?t.start(a):(i[0]+i[1])/2);m([R+(i[0]-R)*S,R+(i[1]-R)*
S])},choose(S,O){if(u(S),l(null),S===null||!O||t.end(S)>i[0]&&t.start(S)<i[1])return;let P=(i[1]-i[0])/2;m([t.start(S)-P,t.start(S)+P])},fitChosen(){let S=c??(a===
null?null:C(a));S&&m(Xe(S,2))}},E=S=>{let O=r.stops??[],P=O.at((O.indexOf(a??-1)+S)%O.length);P!==void 0&&(k.choose(P,!1),m(Xe(C(P),8)))},N=v.processes.length>1;
return s(M,{children:[s("section",{"aria-label":"Timeline",class:"timeline",children:[s("h2",{children:"Timeline"}),s(W,{texts:[...p.length===1?e.facts.filter(([
S])=>S===p[0]).map(([,S])=>S):[],...e.notes]}),v.step&&s("p",{class:"soft",children:"This is one traced step. Tracing slows the host, so its gaps are longer tha\
n in the step's own figures."}),r.process<0&&v.processes.length>Tt&&s("p",{class:"soft",children:["The first ",Tt," ranks are shown. Choose another from the lis\
t."]}),s("div",{class:"pinned",children:[s("div",{class:"tools",children:[s("button",{type:"button",onClick:()=>k.zoom(.5),children:"Zoom in"}),s("button",{type:"\
button",onClick:()=>k.zoom(2),children:"Zoom out"}),s("button",{type:"button",onClick:k.fitChosen,disabled:a===null&&!c,children:"Fit chosen"}),s("button",{type:"\
button",onClick:()=>m(t.whole),children:"Reset"}),N&&s("select",{"aria-label":"Rank",value:r.process,onChange:S=>ce(T.timeline("rank",Number(S.currentTarget.value))),
children:[s("option",{value:-1,children:"All ranks"}),qe.map(S=>s("option",{value:S,children:v.processes[S]}))]}),r.stops&&s(M,{children:[s("span",{children:[L(
r.stops.length)," marked"]}),s("button",{type:"button",onClick:()=>E(-1),children:"Previous"}),s("button",{type:"button",onClick:()=>E(1),children:"Next"}),s("a",
{href:pn("#timeline",y),children:"Clear"})]})]}),s("p",{class:"chosen-item",role:"status",children:[c&&s(M,{children:["Measured: ",s("b",{children:q(c[1]-c[0])}),
". "]}),a!==null?s(_s,{items:t,item:a}):!c&&s("span",{class:"soft",children:"Click an item to see what it is."})]}),s("p",{class:"pointed soft",children:f}),s(gs,
{view:i})]}),s(Xi,{scene:{items:t,layout:_,view:i,marked:w,chosen:a,measured:c},controls:k}),s("p",{class:"soft",id:"timeline-keys",children:"Drag to move, Shif\
t and drag to measure, Ctrl and the wheel to zoom. With the keyboard: W and S zoom, A and D move, F fits and 0 resets. Once you have clicked on the lanes, the a\
rrows choose and Enter opens."})]}),s(ys,{items:t,processes:p})]})}function Zi({trials:e}){let[n,...t]=e.answer,r=i=>i.map((o,a)=>a>0&&a<i.length-1?`#${o}`:o);return s(M,{children:[s($,{title:"The result",children:[s("p",{class:"\
verdict",children:n}),t.map(i=>s("p",{children:i})),e.code&&s("pre",{class:"paste",children:e.code})]}),s($,{title:"Trials",children:[e.tables.map(({heads:i,rows:o})=>s(
I,{heads:r(i),rows:o})),s(W,{texts:e.notes})]})]})}function bs(){let{diff:e,memory:n,step:t,trials:r,ranks:i,timeline:o,flame:a,roofline:u}=v;if(e)return[{name:"Diff",pages:["diff"],show:f=>s(ar,{diff:e,route:f})}];
if(n)return[{name:"Memory",pages:["memory"],show:()=>s(Bi,{memory:n})}];let c={name:t?"Step":"Overview",pages:[t?"step":"overview","line"],show:f=>f.page==="lin\
e"?s(Wi,{number:f.number}):s(zi,{})},l=r?[{name:"Trials",pages:["trials"],show:()=>s(Zi,{trials:r})}]:[];return t&&l.push(c),i&&l.push({name:"Ranks",pages:["ran\
ks","rank"],show:f=>s(Vi,{ranks:i,route:f})}),o&&l.push({name:"Timeline",pages:["timeline"],show:f=>s(Qi,{timeline:o,route:f})}),l.push({name:"Kernels",pages:["\
kernels","kernel"],show:f=>s(Si,{route:f})}),!t&&(a||u||v.lines.length>0)&&l.push(c),l}function xs(){document.documentElement.classList.toggle("dark"),dispatchEvent(
new Event("themechange"))}var Wn=bs();function ws(){let e=or(),n=Wn.find(({pages:t})=>t.includes(e.page))??Wn[0];return z(()=>{let t=e.page==="kernel"?e.part===
"":e.page==="line"||e.number===null;e.scrolled!==null?scrollTo(0,e.scrolled):t&&scrollTo(0,0)},[e]),s(M,{children:[s("header",{children:[s("h1",{children:["warp",
s("b",{children:"scope"})]}),s("nav",{class:"tools","aria-label":"Views",children:Wn.length>1&&Wn.map(t=>s("a",{href:`#${t.pages[0]}`,"aria-current":t===n?"page":
void 0,children:t.name}))}),s("div",{class:"run",children:[s("code",{children:v.title}),s("span",{class:"soft",children:v.subtitle})]}),s("button",{id:"theme",type:"\
button",onClick:xs,children:"Light / dark"})]}),s("main",{children:[v.notes.length>0&&s("details",{class:"notes",open:v.notes.length<3,children:[s("summary",{class:"\
WRN",children:["Notes on this report: ",v.notes.length]}),s(W,{texts:v.notes,tone:"WRN"})]}),n.show(e)]})]})}document.title=`warpscope: ${v.title}`;document.documentElement.
classList.toggle("dark",matchMedia("(prefers-color-scheme: dark)").matches);history.scrollRestoration="manual";Wt(s(ws,{}),document.getElementById("page"));})();
